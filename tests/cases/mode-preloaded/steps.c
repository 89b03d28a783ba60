#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    if (argc != 2)
        return 2;
    float walked = 0;
    for (int step = atoi(argv[1]); step > 0; step--)
        walked += 0.7f;
    printf("walked %.4f m\n", walked);
}
