/* series TERMS: one long sum, at 4 operations a term. Prints it. */
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    int terms = argc > 1 ? atoi(argv[1]) : 1000;
    double total = 0;
    for (int k = 0; k < terms; k++) {
        double x = k;
        total += x / (x * x + 1);
    }
    printf("%.17g\n", total);
}
