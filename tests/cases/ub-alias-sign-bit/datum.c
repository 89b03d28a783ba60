#include "datum.h"

double below_datum(struct reading *r, struct wire *raw, double offset) {
    r->metres += offset;
    raw->high ^= 0x80000000u;
    return r->metres;
}

double air_correction(double hpa) {
    return (1013.25 - hpa) * 0.00993;
}
