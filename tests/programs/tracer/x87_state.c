/* Recording leaves the x87 alone, even with its stack full or its condition codes in use. */
#include <assert.h>
#include <fenv.h>
#include <math.h>

int main(void) {
    long double sum = 0;
    unsigned short status = 0;
    feclearexcept(FE_ALL_EXCEPT);
    __asm__ volatile(".rept 8; fld1; .endr; fadd %%st(1), %%st; .rept 7; faddp; .endr; fstpt %0" : "=m"(sum));
    assert(sum == 9 && !fetestexcept(FE_ALL_EXCEPT));
    __asm__ volatile("fld1; fchs; fxam; fnstsw %0; fstp %%st(0)" : "=a"(status));
    assert((status & 0x4700) == 0x0600); /* normal, and negative */
    volatile long double seven = 7;
    int quotient = 0;
    assert(remquol(seven, 1, &quotient) == 0 && quotient == 7);
}
