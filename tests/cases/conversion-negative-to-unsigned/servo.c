#include <stdio.h>
#include <stdlib.h>

unsigned ticks(double microseconds);

int main(int argc, char **argv) {
    if (argc != 2)
        return 2;
    unsigned pulse = ticks(atof(argv[1]));
    pulse += ticks(-12.5);
    printf("pulse %u ticks\n", pulse);
}
