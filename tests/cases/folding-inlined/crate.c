#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static double side_of(double volume) {
    return cbrt(volume);
}

int main(int argc, char **argv) {
    if (argc != 2)
        return 2;
    double row = side_of(27) * atof(argv[1]);
    printf("row of crates %.17g dm\n", row);
}
