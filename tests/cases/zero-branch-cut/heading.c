#include <math.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    if (argc != 5)
        return 2;
    double x = atof(argv[1]), row = atof(argv[2]), target_x = atof(argv[3]), target_row = atof(argv[4]);
    double up = -(target_row - row);
    double angle = atan2(up, target_x - x);
    printf("heading %.1f\n", angle * 180 / M_PI);
}
