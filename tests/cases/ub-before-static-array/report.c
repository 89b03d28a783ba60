#include <stdio.h>
#include <stdlib.h>

extern double sales[12];

int main(int argc, char **argv) {
    if (argc != 2)
        return 2;
    int month = atoi(argv[1]);
    double change = sales[month] - sales[month - 1];
    printf("sales %.1f, change %.1f\n", sales[month], change);
}
