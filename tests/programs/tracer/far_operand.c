/* Operands relative to rip, in code that is terabytes from the cache, with low and with high registers free. */
#include <assert.h>
#include <stdint.h>

double real = 1.5;
int32_t counter = 40;
uint8_t byte = 7;

#define USE_LOW_REGISTERS "test %%rax, %%rcx; test %%rdx, %%rbx; test %%rsi, %%rdi; test %%rbp, %%rbp\n"

#define CHECK(before)                                                                                                  \
    do {                                                                                                               \
        double sum = 1;                                                                                                \
        int32_t *address = 0, high = 0, old = counter;                                                                 \
        __asm__ volatile("jmp 1f; 1:" before "addsd real(%%rip), %0; addl $2, counter(%%rip)\n"                        \
                         "lea counter(%%rip), %1; mov byte(%%rip), %%ah"                                               \
                         : "+x"(sum), "=d"(address), "+a"(high)                                                        \
                         :                                                                                             \
                         : "memory", "cc");                                                                            \
        assert(sum == 2.5 && counter == old + 2 && address == &counter && high == 0x700);                              \
        if (__builtin_cpu_supports("avx"))                                                                             \
            __asm__ volatile("jmp 1f; 1:" before "vmulsd real(%%rip), %0, %0; vroundsd $2, real(%%rip), %0, %%xmm9\n"  \
                             "vaddsd %%xmm9, %0, %0"                                                                   \
                             : "+x"(sum)                                                                               \
                             :                                                                                         \
                             : "xmm9", "cc");                                                                          \
        assert(sum == (__builtin_cpu_supports("avx") ? 5.75 : 2.5));                                                   \
    } while (0)

int main(void) {
    CHECK("");
    CHECK(USE_LOW_REGISTERS);
}
