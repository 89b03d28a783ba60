#include <math.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    for (int i = 1; i < argc; i++) {
        float stiffness = strtof(argv[i], NULL);
        float period = 1 / sqrtf(stiffness);
        printf("%.9g\n", period);
    }
}
