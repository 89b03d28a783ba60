#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    if (argc != 2)
        return 2;
    int frames = atoi(argv[1]);
    int milliseconds = frames * 1000 / 25;
    double hours = milliseconds / 3.6e6;
    printf("%.3f hours\n", hours);
}
