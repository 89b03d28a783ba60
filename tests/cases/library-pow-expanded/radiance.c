#include <math.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    for (int i = 1; i < argc; i++) {
        double kelvin = atof(argv[i]);
        double fourth = pow(kelvin, 4);
        printf("%.20g\n", fourth / 1024);
    }
}
