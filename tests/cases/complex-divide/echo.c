#include <complex.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    if (argc != 5)
        return 2;
    double complex echo = atof(argv[1]) + atof(argv[2]) * I;
    double complex pulse = atof(argv[3]) + atof(argv[4]) * I;
    double complex reflection = echo / pulse;
    printf("%.6f %.6f\n", creal(reflection), cimag(reflection));
}
