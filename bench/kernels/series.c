/* series TERMS: one long sum, at 5 operations a term. Prints it. */
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    int terms = argc > 1 ? atoi(argv[1]) : 1000;
    double total = 0;
    for (int k = 0; k < terms; k++) {
        double x = k * 0.7;
        total += x * x - 0.3;
    }
    printf("%.17g\n", total);
}
