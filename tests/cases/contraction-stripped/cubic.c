#include <stdio.h>
#include <stdlib.h>

double horner(const double *coefficient, int count, double x);

int main(int argc, char **argv) {
    if (argc != 2)
        return 2;
    static const double cube[] = {1, -3, 3, -1};
    printf("%.8e\n", horner(cube, 4, atof(argv[1])));
}
