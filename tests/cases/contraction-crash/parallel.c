#include <assert.h>
#include <stdio.h>
#include <stdlib.h>

static double cross(double ax, double ay, double bx, double by) {
    return ax * by - ay * bx;
}

int main(int argc, char **argv) {
    if (argc != 5)
        return 2;
    double turn = cross(atof(argv[1]), atof(argv[2]), atof(argv[3]), atof(argv[4]));
    assert(turn == 0);
    puts("the rails are parallel");
}
