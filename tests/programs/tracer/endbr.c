/* The marks of control-flow protection, and prefixes on branches. */
#include <assert.h>

#ifdef __i386__
#define ENDBR "endbr32"
#define AX "%%eax"
#else
#define ENDBR "endbr64"
#define AX "%%rax"
#endif

static __attribute__((noinline)) void check(void) {
    int steps = 0, shadow_stack = 0;
    __asm__ volatile("bnd call 1f; " ENDBR "; inc %0; bnd jmp 2f\n"
                     "1: " ENDBR "; inc %0; pop " AX "; notrack jmp *" AX "\n"
                     "3: " ENDBR "; inc %0; bnd ret\n"
                     "2: call 3b; rdsspd %1"
                     : "+r"(steps), "+r"(shadow_stack)
                     :
                     : "ax");
    assert(steps == 3);
    assert(shadow_stack == 0);
}

int main(void) {
    check();
}
