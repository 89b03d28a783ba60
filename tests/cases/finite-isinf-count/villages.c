#include <math.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    int cut_off = 0;
    for (int i = 1; i < argc; i++) {
        double hours = atof(argv[i]) / 40;
        if (isinf(hours))
            cut_off++;
    }
    printf("%d villages are cut off\n", cut_off);
}
