#include <stdio.h>
#include <stdlib.h>

__attribute__((noinline)) int octaves_gained(float *gain, const int *bits, float factor) {
    int before = *bits >> 23;
    *gain *= factor;
    int after = *bits >> 23;
    return after - before;
}

int main(int argc, char **argv) {
    if (argc != 3)
        return 2;
    float gain = atof(argv[1]);
    int octaves = octaves_gained(&gain, (int *)&gain, atof(argv[2]));
    printf("gain %g, about %.1f dB more\n", gain, octaves * 6.02);
}
