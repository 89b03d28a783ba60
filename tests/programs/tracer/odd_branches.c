/* Transfers that compilers seldom write: a return that pops, a jump into an instruction, and a call for its address. */
#include <assert.h>

static __attribute__((noinline)) void check(void) {
    long taken = 0, zero = 0, pushed = 0, called = 0;
    __asm__ volatile("jecxz 1f; jmp 2f; 1: inc %0; 2:" : "+r"(taken) : "c"(zero));
    assert(taken == 1);
    __asm__ volatile("push %0; push %0; call 1f; jmp 2f; 1: ret %1; 2:" : : "r"(zero), "i"(2 * sizeof(long)));
    __asm__ volatile("jmp 1f + 1; 1: lock incl %0" : "+m"(taken));
    assert(taken == 2);
    __asm__ volatile("call 1f; 1: pop %0; call 2f; 2: pop %1" : "=a"(pushed), "=c"(called));
    assert(called - pushed == 6);
}

int main(void) {
    check();
}
