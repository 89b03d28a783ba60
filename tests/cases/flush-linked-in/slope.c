#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    if (argc != 4)
        return 2;
    double right = atof(argv[1]), left = atof(argv[2]), rise = atof(argv[3]);
    if (right == left)
        return 1;
    double run = right - left;
    printf("slope %.6g\n", rise / run);
}
