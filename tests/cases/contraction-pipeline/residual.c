#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    if (argc != 2)
        return 2;
    double root = atof(argv[1]);
    printf("%.17g\n", root * root - 2);
}
