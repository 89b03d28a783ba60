#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    if (argc != 3)
        return 2;
    double amount = atof(argv[1]) * atof(argv[2]);
    double shown = amount + 0.0;
    printf("refund %.2f\n", shown);
}
