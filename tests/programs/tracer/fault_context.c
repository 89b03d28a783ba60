/* A handler sees the program's own pc and registers, and what it changes takes effect. */
#include <assert.h>
#include <signal.h>
#include <stdint.h>
#include <sys/mman.h>
#include <ucontext.h>

#ifdef __i386__
#define REG(name) REG_E##name
#else
#define REG(name) REG_R##name
#endif

extern const char load[], divide[], illegal[], after_trap[];
static const char *seen_pc, *seen_address;
static greg_t seen[4];
static int skip;

static void handle(int signal, siginfo_t *info, void *context) {
    (void)signal;
    greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
    seen_pc = (const char *)registers[REG(IP)];
    seen_address = info->si_addr;
    seen[0] = registers[REG(AX)], seen[1] = registers[REG(CX)];
    seen[2] = registers[REG(DX)], seen[3] = registers[REG(BX)];
    registers[REG(CX)] = 77;
    registers[REG(IP)] += skip;
}

static void unprotect(int signal, siginfo_t *info, void *context) {
    skip = 0;
    handle(signal, info, context);
    assert(info->si_code == SEGV_ACCERR);
    mprotect(info->si_addr, 1, PROT_READ | PROT_EXEC);
}

/* The block that faults uses only si, so the registers checked are the ones that the tracer borrows. */
#define RUN(code, si)                                                                                                  \
    do {                                                                                                               \
        long c = 2, s = (si);                                                                                          \
        __asm__ volatile("jmp 1f; 1: inc %1; dec %1;" code "; jmp 2f; 2:"                                              \
                         : "+c"(c), "+S"(s)                                                                            \
                         : "a"(1), "d"(3), "b"(4)                                                                      \
                         : "memory");                                                                                  \
        assert(seen[0] == 1 && seen[1] == 2 && seen[2] == 3 && seen[3] == 4 && c == 77);                               \
    } while (0)

int main(void) {
    for (int signal = SIGILL; signal <= SIGSEGV; signal++)
        sigaction(signal, &(struct sigaction){.sa_sigaction = handle, .sa_flags = SA_SIGINFO}, 0);
    skip = 2;
    RUN("load: .byte 0x8b, 0x36", 16); /* mov (si), %esi */
    assert(seen_pc == load && seen_address == (char *)16);
    RUN("divide: div %%esi", 0);
    assert(seen_pc == divide && seen_address == divide);
    RUN("illegal: ud2", 0);
    assert(seen_pc == illegal && seen_address == illegal);
    skip = 0;
    RUN("int3; after_trap:", 0);
    assert(seen_pc == after_trap);

    char *data = mmap(0, 1, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    *data = (char)0xc3; /* ret */
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = unprotect, .sa_flags = SA_SIGINFO}, 0);
    RUN("call *%1", (long)data);
    assert(seen_pc == data && seen_address == data);
}
