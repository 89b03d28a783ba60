/* A function of the program's own that has the name of a Bessel function. */
#include "show.h"

static OUT_OF_LINE double y0(double x) {
    return x * three;
}

int main(void) {
    SHOW("opaque(2)", y0(two));
    SHOW("mul(3,7)", y0(seven));
}
