#include <complex.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    if (argc != 5)
        return 2;
    double complex response = CMPLX(atof(argv[1]), atof(argv[2]));
    double complex phase = CMPLX(atof(argv[3]), atof(argv[4]));
    double complex turned = response * phase;
    printf("%g %g\n", creal(turned), cimag(turned));
}
