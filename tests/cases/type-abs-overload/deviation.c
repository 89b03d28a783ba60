#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    double total = 0;
    for (int i = 1; i < argc; i++) {
        double miss = atof(argv[i]) - 10;
        total += abs(miss);
    }
    printf("total deviation %.2f mm\n", total);
}
