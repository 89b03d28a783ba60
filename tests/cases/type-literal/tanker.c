#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    if (argc != 2)
        return 2;
    double gallons = atof(argv[1]);
    double half_load = gallons * 0.5;
    double litres = half_load * 3.785411784;
    printf("%.1f gal is %.6f l\n", half_load, litres);
}
