/* stencil STEPS: heat flows on a 256 by 256 grid, at about 390,000 operations a step. Prints a point and the total. */
#include <stdio.h>
#include <stdlib.h>

enum { SIDE = 256 };

typedef double Grid[SIDE + 2][SIDE + 2];

static void diffuse(Grid to, Grid from) {
    for (int y = 1; y <= SIDE; y++)
        for (int x = 1; x <= SIDE; x++)
            to[y][x] = 0.6 * from[y][x] + 0.1 * (from[y - 1][x] + from[y + 1][x] + from[y][x - 1] + from[y][x + 1]);
}

int main(int argc, char **argv) {
    long steps = argc > 1 ? atol(argv[1]) : 10;
    static Grid even, odd;
    for (int y = 1; y <= SIDE; y++)
        for (int x = 1; x <= SIDE; x++)
            even[y][x] = (x * 37 + y * 53) % 101 / 3.0;
    for (long step = 0; step < steps; step += 2) {
        diffuse(odd, even);
        diffuse(even, odd);
    }
    double total = 0;
    for (int y = 1; y <= SIDE; y++)
        for (int x = 1; x <= SIDE; x++)
            total += even[y][x];
    printf("%.17g %.17g\n", even[SIDE / 2][SIDE / 2], total);
}
