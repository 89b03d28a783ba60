#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    if (argc != 2)
        return 2;
    double balance = 0;
    for (int week = atoi(argv[1]); week > 0; week--)
        balance = balance * 1.0007 + 12.3;
    printf("saved %.2f\n", balance);
}
