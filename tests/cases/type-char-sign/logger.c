#include <stdio.h>
#include <stdlib.h>

__attribute__((noinline)) double mean_celsius(const char *packet, int length) {
    double sum = 0;
    for (int i = 0; i < length; i++)
        sum += packet[i] * 0.5;
    return sum / length;
}

int main(int argc, char **argv) {
    char packet[16] = {0};
    for (int i = 1; i < argc && i <= 16; i++)
        packet[i - 1] = (char)strtol(argv[i], NULL, 16);
    printf("mean %.2f C\n", mean_celsius(packet, argc - 1));
}
