#include <stdint.h>
struct reading {
    double metres;
};
struct wire {
    uint32_t low, high;
};
double below_datum(struct reading *r, struct wire *raw, double offset);
double air_correction(double hpa);
