/* Values in each kind of place. The tests know the lines of `twice` and `inlining`. */
static inline __attribute__((always_inline)) double twice(double once) {
    return once * 2.5;
}

#define KEPT __attribute__((noinline))

KEPT double inlining(double outer) {
    return twice(outer) - 7.0;
}

struct body {
    int id;
    double mass, position[3];
};

struct body comet;
double heights[8], grid[3][4];

KEPT double registers(double day, double rate) {
    return day / rate;
}

KEPT double pointers(const struct body *p, const double *x, const double *w, long i) {
    return p->mass / x[i] / p->position[2] / *w / w[3];
}

struct head {
    long count, kind;
};

KEPT double derived(const struct head *object, const struct body *p) {
    return *(const double *)(object + 1) / p[1].mass;
}

KEPT double statics(void) {
    return heights[7] / comet.position[1] / grid[2][1];
}

KEPT void fill(struct body *body) {
    __asm__ volatile("" : : "r"(body) : "memory");
}

KEPT double stack(void) {
    struct body local;
    fill(&local);
    return local.mass / local.position[1];
}

KEPT float running(const float *x, int count) {
    float sum = 0, product = 1;
    for (int i = 0; i < count; i++) {
        sum += x[i] * x[i];
        product = product * x[i] + sum;
    }
    return sum / product;
}

int main(int argc, char **argv) {
    return inlining(argc) + registers(argc, argv[0][0]) + statics() + stack() > 0;
}
