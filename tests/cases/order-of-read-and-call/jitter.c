/* Smoothed delay and jitter of a network link. */
#include <math.h>
#include <stdio.h>

struct link {
    double delay, jitter;
};
double samples[] = {21.3, 24.9, 19.7, 88.1, 23.3, 22.6, 25.2};

static double deviation(struct link *l, double ms) {
    double off = fabs(ms - l->delay);
    if (off > 40)
        l->jitter = 0; /* a route change: start again */
    l->delay += (ms - l->delay) / 8;
    return off / 4;
}

static double mix(double old, double fresh) {
    return 0.75 * old + fresh;
}

static void observe(struct link *l, double ms) {
    printf("delay %.4f ", l->delay);
    l->jitter = mix(l->jitter, deviation(l, ms));
}

int main(void) {
    struct link l = {22.0, 1.5};
    for (int i = 0; i < 7; i++) {
        observe(&l, samples[i]);
        printf("jitter %.4f\n", l.jitter);
    }
    return 0;
}
