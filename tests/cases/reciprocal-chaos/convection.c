#include <stdio.h>

int main(void) {
    float x = 1, y = 1, z = 1, dt = 0.003f;
    int reversals = 0;
    for (int step = 0; step < 100000; step++) {
        float dx = (y - x) * 10;
        float dy = x * (28 - z) - y;
        float dz = x * y - z / 0.3751f;
        float before = x;
        x += dx * dt;
        y += dy * dt;
        z += dz * dt;
        reversals += before * x < 0;
    }
    printf("%d reversals, ending at %g %g\n", reversals, x, z);
}
