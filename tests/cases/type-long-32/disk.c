#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    if (argc != 3)
        return 2;
    unsigned long sectors = strtoul(argv[1], NULL, 10), sector_size = strtoul(argv[2], NULL, 10);
    unsigned long bytes = sectors * sector_size;
    double gigabytes = bytes / 1e9;
    printf("%.3f GB\n", gigabytes);
}
