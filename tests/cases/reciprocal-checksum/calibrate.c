#include "calibrate.h"

void divide_flat(float *restrict out, const float *raw, const float *flat, int n) {
    for (int i = 0; i < n; i++)
        out[i] = raw[i] / flat[i];
}

float sky_level(const float *flat, int n) {
    float sum = 0;
    for (int i = 0; i < n; i++)
        sum += flat[i] * flat[i] * flat[i];
    return sum / n;
}
