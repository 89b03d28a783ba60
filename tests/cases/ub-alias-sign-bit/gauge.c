/* Turns radar ranges into heights relative to chart datum. */
#include "datum.h"
#include <stdio.h>

static struct reading ranges[] = {{4.12}, {3.37}, {2.91}, {5.08}};
static const double pressure[] = {1002.1, 1004.7, 1011.3, 1019.8};

int main(void) {
    for (int i = 0; i < 4; i++) {
        double height = below_datum(&ranges[i], (struct wire *)&ranges[i], -6.4);
        printf("%02d:00 height %.3f m\n", 3 * i, height - air_correction(pressure[i]));
    }
    return 0;
}
