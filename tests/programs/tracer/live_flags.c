/* Every combination of flags survives each way from one block to the next, and a loop that fills the buffer. */
#include <assert.h>

#ifdef __i386__
#define AX "%%eax"
#else
#define AX "%%rax"
#endif

enum { STATUS_AND_DIRECTION = 0xcd5, ALIGNMENT_CHECK = 0x40000 };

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

/* Old code tells processors apart by whether this flag can be set. */
static __attribute__((noinline)) long toggle_alignment_check(void) {
    long flags = 0;
    __asm__ volatile("pushf; pushf; pop %0; xor %1, %0; push %0; popf; jmp 1f; 1: pushf; pop %0; popf"
                     : "=&r"(flags)
                     : "i"(ALIGNMENT_CHECK));
    return flags & ALIGNMENT_CHECK;
}

int main(void) {
    assert(toggle_alignment_check());
    for (long flags = 0; flags <= STATUS_AND_DIRECTION; flags++)
        if (!(flags & ~STATUS_AND_DIRECTION))
            assert(carry_across(flags, 5000) == flags);
}
