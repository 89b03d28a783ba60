/* matmul N: multiplies two N by N matrices, in 2 N^3 operations. Prints the diagonal's ends and its sum. */
#include <stdio.h>
#include <stdlib.h>

static void multiply(long n, const double *restrict a, const double *restrict b, double *restrict product) {
    for (long i = 0; i < n; i++)
        for (long k = 0; k < n; k++)
            for (long j = 0; j < n; j++)
                product[i * n + j] += a[i * n + k] * b[k * n + j];
}

int main(int argc, char **argv) {
    long n = argc > 1 ? atol(argv[1]) : 100;
    double *a = calloc(3 * n * n, sizeof *a);
    if (n < 1 || !a)
        return 2;
    double *b = a + n * n, *product = b + n * n;
    for (long i = 0; i < n * n; i++) {
        a[i] = (i * 37 % 101 - 50) / 7.0;
        b[i] = (i * 53 % 103 - 51) / 9.0;
    }
    multiply(n, a, b, product);
    double trace = 0;
    for (long i = 0; i < n; i++)
        trace += product[i * n + i];
    printf("%.17g %.17g %.17g\n", product[0], product[n * n - 1], trace);
    free(a);
}
