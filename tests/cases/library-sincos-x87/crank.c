#include <math.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    if (argc != 2)
        return 2;
    double angle = atof(argv[1]);
    double x = cos(angle), y = sin(angle);
    printf("pin at %.6e, %.6e\n", 4 * x, 4 * y);
}
