/* Every combination of flags survives each way from one block to the next, and a loop that fills the buffer. */
#include <assert.h>

#ifdef __i386__
#define AX "%%eax"
#else
#define AX "%%rax"
#endif

enum { STATUS_AND_DIRECTION = 0xcd5 };

static __attribute__((noinline)) long carry_across(long flags, long turns) {
    __asm__ volatile("push %0; popf\n"
                     "jmp 1f\n"
                     "9: ret\n"
                     "1: call 9b\n"
                     "call 2f; jmp 3f\n"
                     "2: pop " AX "; jmp *" AX "\n"
                     "3: loop 3b\n"
                     "jmp 4f\n"
                     "4: shl %%cl, " AX "\n" /* by 0, so it only seems to set the flags */
                     "pushf; pop %0; cld"
                     : "+r"(flags), "+c"(turns)
                     :
                     : "ax", "cc", "memory");
    return flags & STATUS_AND_DIRECTION;
}

int main(void) {
    for (long flags = 0; flags <= STATUS_AND_DIRECTION; flags++)
        if (!(flags & ~STATUS_AND_DIRECTION))
            assert(carry_across(flags, 5000) == flags);
}
