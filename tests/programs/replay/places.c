/* Each experiment is known by the value that it computes. */
#include "show.h"
#include <fenv.h>
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

static volatile double sink;
static jmp_buf escape;

static double recurse(int depth) {
    return depth ? recurse(depth - 1) + 0.5 : 0.25;
}

static void jump_out(void) {
    longjmp(escape, 1);
}

static void after_jump(void) {
    if (!setjmp(escape))
        jump_out();
#ifdef __i386__ /* The arguments of setjmp still lie where the dead call's return address did. */
    rand();
#endif
    sink = seven * 11;
}

static double subtract(double minuend, double subtrahend) {
    return minuend - subtrahend;
}

static void round_upward(void) {
    fesetround(FE_UPWARD);
    sink = 10 / three;
    fesetround(FE_TONEAREST);
}

static void compare(double x) {
    if (x < 101)
        sink = 0;
    __asm__ volatile("fucomi %%st(1), %%st; jp 1f; je 2f; 1: nop; 2:" : : "t"(102.0L), "u"((long double)x) : "cc");
    __asm__ volatile("fcom; fnstsw; test $0x45, %%ah; jne 1f; nop; 1:"
                     :
                     : "t"(103.0L), "u"((long double)x)
                     : "ax", "cc");
}

int main(int count, char **arguments) {
    sink = recurse(1000);
    after_jump();
    sink = subtract(1000, 1);
    round_upward();
    compare(two);
    if (count > 1 && strcmp(arguments[1], "abort") == 0)
        abort();
    if (count > 1)
        *(volatile int *)arguments[count] = 0;
    exit(0);
}
