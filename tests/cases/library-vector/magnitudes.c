#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { STARS = 32 };
float flux[STARS], magnitude[STARS];

__attribute__((noinline)) void measure(void) {
    for (int i = 0; i < STARS; i++)
        magnitude[i] = logf(flux[i]);
}

int main(int argc, char **argv) {
    if (argc != 2)
        return 2;
    volatile float level = atof(argv[1]);
    for (int i = 0; i < STARS; i++)
        flux[i] = level += 0.125f;
    measure();
    for (int i = 0; i < STARS; i++)
        printf("%.12g\n", magnitude[i]);
}
