/* Ways to print a number. Equal values have different expressions, so only following the bytes tells them apart. */
#include "show.h"
#include <string.h>

int main(void) {
    double sum = two + three, difference = seven - two, third = two / three;
    printf("add(2,3) %.3f sub(7,2) %.3f add(2,3) %e\n", sum, difference, sum);
    printf("div(2,3) %.2f div(2,3) %a div(2,3) %.20Lg\n", third, third, (long double)third);
    printf("sub(2,7) %.1f - %d\n", two - seven, 12);
    char first[32], second[32];
    snprintf(first, sizeof first, "%.4f", sum);
    snprintf(second, sizeof second, "%.4f", difference);
    printf("sub(7,2) %s add(2,3) %s\n", second, first);
#ifndef STRIPPED
    printf("sub(7,2) %g add(2,3) %.0f\n", difference, sum);
    printf("0.125 %f div(2,sub(2,2)) %f\n", 0.125, two / (two - two));
    fflush(stdout);
    dprintf(1, "add(2,3) %.3f sub(7,2) %.3f\n", sum, difference);
#endif
}
