/* A handler on an alternate stack catches the overflow of the main one. */
#include <assert.h>
#include <errno.h>
#include <setjmp.h>
#include <signal.h>
#include <sys/resource.h>

static char alternate[65536];
static sigjmp_buf escape;

static void on_overflow(int signal) {
    stack_t now;
    assert((char *)&now > alternate && (char *)&now < alternate + sizeof alternate);
    assert(sigaltstack(0, &now) == 0 && now.ss_flags == SS_ONSTACK && now.ss_sp == alternate);
    assert(sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, 0) == -1 && errno == EPERM);
    siglongjmp(escape, signal);
}

static __attribute__((noipa)) int recurse(volatile int *depth) {
    volatile int deeper = *depth + 1;
    return deeper ? recurse(&deeper) + 1 : 0;
}

int main(void) {
    stack_t old;
    setrlimit(RLIMIT_STACK, &(struct rlimit){1 << 20, 1 << 20});
    assert(sigaltstack(&(stack_t){.ss_sp = alternate, .ss_size = sizeof alternate}, &old) == 0);
    assert(old.ss_flags == SS_DISABLE);
    sigaction(SIGSEGV, &(struct sigaction){.sa_handler = on_overflow, .sa_flags = SA_ONSTACK}, 0);
    for (volatile int i = 0; i < 2; i++)
        if (sigsetjmp(escape, 1) != SIGSEGV)
            return recurse(&(int){0});
}
