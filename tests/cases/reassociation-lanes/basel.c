#include <stdio.h>
#include <stdlib.h>

__attribute__((noinline)) float checksum(const float *x, int n) {
    float sum = 0;
    for (int i = 0; i < n; i++)
        sum += x[i];
    return sum;
}

__attribute__((noinline)) float energy(const float *x, int n) {
    float sum = 0;
    for (int i = 0; i < n; i++)
        sum += x[i] * x[i];
    return sum;
}

int main(int argc, char **argv) {
    if (argc != 2)
        return 2;
    int n = atoi(argv[1]);
    float *harmonics = malloc(n * sizeof *harmonics);
    for (int i = 0; i < n; i++)
        harmonics[i] = 1.0f / (i + 1);
    if (checksum(harmonics, n) > 100)
        puts("too loud");
    printf("energy %.7f\n", energy(harmonics, n));
    free(harmonics);
}
