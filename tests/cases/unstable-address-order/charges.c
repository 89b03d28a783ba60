#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { CHARGES = 400 };

static uint64_t hash(const void *pointer) {
    return (uintptr_t)pointer * UINT64_C(0x9e3779b97f4a7c15);
}

static int by_hash(const void *left, const void *right) {
    uint64_t a = hash(*(double *const *)left), b = hash(*(double *const *)right);
    return (a > b) - (a < b);
}

int main(void) {
    double charges[CHARGES], *set[CHARGES], net = 0;
    for (int i = 0; i < CHARGES; i++) {
        charges[i] = (i % 2 ? 1e6 : -1e6) / (1 + i / 2 % 7) + 1.0 / (i + 1);
        set[i] = &charges[i];
    }
    qsort(set, CHARGES, sizeof *set, by_hash);
    for (int i = 0; i < CHARGES; i++)
        net += *set[i];
    printf("net charge %.17g\n", net);
}
