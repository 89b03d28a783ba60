#include <stdio.h>
#include <stdlib.h>

double weibull_factor(double shape);

int main(int argc, char **argv) {
    if (argc != 2)
        return 2;
    double mean = atof(argv[1]) * weibull_factor(1.6);
    printf("mean wind %.17g m/s\n", mean);
}
