/* Flat-field correction of one CCD row. */
#include "calibrate.h"
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { WIDTH = 512 };
static float raw[WIDTH], flat[WIDTH], out[WIDTH];

int main(void) {
    uint32_t hash = 2166136261u, bits;
    for (int i = 0; i < WIDTH; i++) {
        raw[i] = 900 + i * 71 % 409;
        flat[i] = (950 + i * 31 % 127) / 1024.0f;
    }
    divide_flat(out, raw, flat, WIDTH);
    for (int i = 0; i < WIDTH; i++) {
        memcpy(&bits, &out[i], sizeof bits);
        hash = (hash ^ bits) * 16777619u;
    }
    printf("sky %.3f\nchecksum %08x\n", sky_level(flat, WIDTH), hash);
    return 0;
}
