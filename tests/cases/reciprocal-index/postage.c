#include <stdio.h>
#include <stdlib.h>

static const double price[] = {6.5, 11.25, 19, 32.75};

int main(int argc, char **argv) {
    if (argc != 2)
        return 2;
    double kilograms = atof(argv[1]);
    if (kilograms / 1.7 > 100)
        return 1;
    int band = (int)(kilograms / 49);
    printf("postage %.2f\n", price[band]);
}
