/* glibc's vector functions, as a vectorised loop calls them. */
#include "show.h"
#include <math.h>

double in[16], out[16];
float singles[16];

OUT_OF_LINE void apply(void) {
    for (int i = 0; i < 16; i++)
        out[i] = exp(in[i]);
    for (int i = 0; i < 16; i++)
        singles[i] = powf(singles[i], 1.7F);
}

int main(void) {
    for (int i = 0; i < 16; i++)
        singles[i] = in[i] = i % 4 == 3 ? two + three : seven - three;
    apply();
    SHOW("exp(sub(7,3))", out[2]);
    SHOW("exp(add(2,3))", out[3]);
    SHOW("pow(add(2,3),1.7)", singles[15]);
}
