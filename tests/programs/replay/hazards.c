/* Reads of memory that holds no value of the program's. Built without optimisation. */
#include "show.h"
#include <stdlib.h>

static double leave_behind(void) {
    double total = two / three;
    return total;
}

static double pick_up(void) {
    double total;
    return total;
}

static double pick_up_in_a_frame(void) {
    double total;
    leave_behind();
    return total;
}

int main(void) {
    leave_behind();
    SHOW("uninitialised", pick_up());
    SHOW("uninitialised", pick_up_in_a_frame());

    double *block = malloc(8 * sizeof *block);
    block[6] = two / seven;
    SHOW("uninitialised", block[5]);
    SHOW("div(2,7)", block[6]);
    SHOW("out-of-bounds", block[8]);
    block = realloc(block, 16 * sizeof *block);
    SHOW("div(2,7)", block[6]);
    SHOW("uninitialised", block[8]);
    free(block);
    SHOW("out-of-bounds", block[6]);
    block = calloc(16, sizeof *block);
    SHOW("0", block[6]);
}
