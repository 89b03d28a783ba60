#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    if (argc != 2)
        return 2;
    double seconds = atof(argv[1]) * 365 * 86400;
    uint64_t nanoseconds = (uint64_t)(seconds * 1e9);
    printf("%.0f s\n", seconds);
    printf("%" PRIu64 " ns\n", nanoseconds);
}
