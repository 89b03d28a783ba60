#include <stdio.h>
#include <stdlib.h>

enum { TILLS = 300 };

int main(int argc, char **argv) {
    double *takings = malloc(TILLS * sizeof *takings);
    for (int i = 1; i < argc; i++)
        takings[100 + i % 2] += atof(argv[i]);
    printf("even %.2f, odd %.2f\n", takings[100], takings[101]);
    free(takings);
}
