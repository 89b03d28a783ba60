#include <fenv.h>
#include <stdio.h>
#include <stdlib.h>

static double share(double whole, double heirs) {
    return whole / heirs;
}

int main(int argc, char **argv) {
    if (argc != 2)
        return 2;
    fesetround(FE_UPWARD);
    volatile double most = share(1, 3);
    fesetround(FE_TONEAREST);
    printf("at most %.17g\n", most * atof(argv[1]));
}
