#include <stdio.h>
#include <stdlib.h>

static double average(double hits, double attempts) {
    double ratio = hits / attempts;
    return ratio != ratio ? 0 : ratio;
}

int main(int argc, char **argv) {
    if (argc != 3)
        return 2;
    double percent = 100 * average(atof(argv[1]), atof(argv[2]));
    printf("average %.1f%%\n", percent);
}
