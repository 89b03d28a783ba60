#include <stdio.h>
#include <stdlib.h>

static double shallowest(const double *depth, int count) {
    double least = depth[0];
    for (int i = 1; i <= count; i++)
        least = depth[i] < least ? depth[i] : least;
    return least;
}

int main(int argc, char **argv) {
    int count = argc - 1;
    double *depth = malloc(count * sizeof *depth);
    for (int i = 0; i < count; i++)
        depth[i] = atof(argv[i + 1]);
    printf("shallowest %g m\n", shallowest(depth, count));
    free(depth);
}
