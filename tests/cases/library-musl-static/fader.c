#define _GNU_SOURCE
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    if (argc != 2)
        return 2;
    double step = atof(argv[1]);
    for (int i = 1; i <= 6; i++) {
        double gain = exp10(i * step);
        printf("%.17g\n", 2 * gain);
    }
}
