#include <math.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    double strongest = 0;
    for (int i = 1; i < argc; i++)
        strongest = fmax(strongest, atof(argv[i]));
    printf("strongest gust %.1f km/h\n", strongest * 3.6);
}
