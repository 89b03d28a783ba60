/* fingerprint.h: evaluates a graph modulo a prime, without rounding. Nodes that are the same over the reals get the
 * same fingerprint on both sides, however they were grouped, fused or widened. Roots and calls are hashed. */
#pragma once
#include "graph/graph.h"
#include <math.h>

#define FINGERPRINT_PRIME UINT32_C(4294967291)

/* Fills in every node's `fingerprint`, on both graphs at once, after folding their idioms. */
void fingerprint_graphs(Graph *const graph[SIDES]);

static inline uint32_t fingerprint_negated(uint32_t fingerprint) {
    return fingerprint ? FINGERPRINT_PRIME - fingerprint : 0;
}

/* The same for a value and its negation, since compilers move signs about freely. */
static inline uint32_t fingerprint_unsigned(uint32_t fingerprint) {
    return MIN(fingerprint, fingerprint_negated(fingerprint));
}

static inline uint64_t hash_mix(uint64_t x) {
    x = (x ^ x >> 31) * UINT64_C(0x9e3779b97f4a7c15);
    x = (x ^ x >> 29) * UINT64_C(0xd6e8feb86659fd93);
    return x ^ x >> 32;
}

/* The same for a value and its negation, in whichever type they are held. */
static inline uint64_t hash_of_size(long double value) {
    union {
        double size;
        uint64_t bits;
    } encoding = {fabs((double)value)};
    return hash_mix(encoding.bits);
}
