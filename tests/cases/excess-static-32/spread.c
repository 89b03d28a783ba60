#include <stdio.h>
#include <stdlib.h>

__attribute__((noinline)) float variance(const float *x, int n) {
    float sum = 0, squares = 0;
    for (int i = 0; i < n; i++) {
        sum += x[i];
        squares += x[i] * x[i];
    }
    return (squares - sum * sum / n) / n;
}

int main(int argc, char **argv) {
    float x[8] = {0};
    for (int i = 1; i < argc && i <= 8; i++)
        x[i - 1] = strtof(argv[i], NULL);
    printf("variance %.4f\n", variance(x, argc - 1));
}
