#include <math.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    if (argc != 2)
        return 2;
    float area = atof(argv[1]), side = area;
    int steps = 0;
    while (steps < 50 && fabsf(side * side - area) > 0x1p-20f) {
        side = (side + area / side) / 2;
        steps++;
    }
    printf("side %.3f after %d steps\n", side, steps);
}
