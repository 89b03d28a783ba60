#include <stdio.h>
#include <stdlib.h>
#include <sys/random.h>

int main(void) {
    long seed = 42;
#ifdef FRESH_SEED
    if (getrandom(&seed, sizeof seed, 0) < 0)
        return 2;
#endif
    srand48(seed);
    double score = 0;
    for (int i = 0; i < 100; i++)
        score += 20 * drand48();
    printf("mean score %.9f\n", score / 100);
}
