#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static int to_cents(double cents) {
    return (int)cents;
}

int main(int argc, char **argv) {
    if (argc != 2)
        return 2;
    double unknown_price = NAN;
    long long total = to_cents(atof(argv[1]));
    total += to_cents(unknown_price);
    printf("total %lld cents\n", total);
}
