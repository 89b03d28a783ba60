#include <stdio.h>
#include <stdlib.h>

__attribute__((noinline)) double at_most(double limit, double wanted) {
    return wanted < limit ? wanted : limit;
}

int main(int argc, char **argv) {
    if (argc != 4)
        return 2;
    double wanted = 100 * atof(argv[1]) / atof(argv[2]);
    printf("valve %.1f%% open\n", at_most(atof(argv[3]), wanted));
}
