#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

enum { STRIPS = 6000, MOST_THREADS = 8 };

typedef struct {
    pthread_t thread;
    int first, end;
    double sum;
} Share;

static void *integrate(void *data) {
    Share *share = data;
    for (int i = share->first; i < share->end; i++)
        share->sum += 1.0 / (STRIPS + i);
    return NULL;
}

int main(int argc, char **argv) {
    if (argc != 2)
        return 2;
    Share shares[MOST_THREADS] = {0};
    int threads = atoi(argv[1]);
    for (int t = 0; t < threads; t++) {
        shares[t].first = t * STRIPS / threads;
        shares[t].end = (t + 1) * STRIPS / threads;
        pthread_create(&shares[t].thread, NULL, integrate, &shares[t]);
    }
    double area = 0;
    for (int t = 0; t < threads; t++) {
        pthread_join(shares[t].thread, NULL);
        area += shares[t].sum;
    }
    printf("area %.18f\n", area);
}
