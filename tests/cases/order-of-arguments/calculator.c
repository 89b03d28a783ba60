#include <stdio.h>
#include <stdlib.h>

static double stack[8];
static int depth;

static double pop(void) {
    return stack[--depth];
}

static double divide(double divisor, double dividend) {
    return dividend / divisor;
}

int main(int argc, char **argv) {
    for (int i = 1; i < argc && depth < 8; i++)
        stack[depth++] = atof(argv[i]);
    double result = divide(pop(), pop());
    printf("%g\n", result);
}
