/* Returns that skip their callers: out of recursion, out of a handler, and to another stack. */
#include <assert.h>
#include <setjmp.h>
#include <signal.h>
#include <ucontext.h>

static sigjmp_buf escape;
static ucontext_t home, away;
static volatile int visits;

static void leave(int depth) {
    if (depth > 20)
        leave(depth - 1);
    if (depth > 0)
        siglongjmp(escape, depth);
}

static void visit(void) {
    for (;; visits++)
        swapcontext(&away, &home);
}

int main(void) {
    if (sigsetjmp(escape, 1) != 20)
        leave(50);
    signal(SIGUSR1, leave);
    for (volatile int i = 0; i < 100; i++)
        if (sigsetjmp(escape, 1) != SIGUSR1)
            assert(raise(SIGUSR1) == -2);

    static char stack[65536];
    getcontext(&away);
    away.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
    makecontext(&away, visit, 0);
    for (int i = 0; i <= 10; i++)
        swapcontext(&home, &away);
    assert(visits == 10);
}
