#include <math.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    if (argc != 3)
        return 2;
    double first = atof(argv[1]), second = atof(argv[2]);
    double product = first * second;
    printf("mean %.6g\n", sqrt(product));
}
