/* i386 instructions that leave the tracer no two registers. */
#include <assert.h>
#include <stdint.h>

int main(void) {
    uint32_t a = 1, c = 2, d = 3, s = 4;
    __asm__ volatile("pusha; mov $9, %%eax; mov %%eax, %%ebp; addl $10, 28(%%esp); incl 4(%%esp); popa"
                     : "+a"(a), "+c"(c), "+d"(d), "+S"(s));
    assert(a == 11 && c == 2 && d == 3 && s == 5);
    uint64_t pair[2] = {0, 5}, old = 5;
    __asm__ volatile("lock cmpxchg8b (%%esi,%%edi,8)" : "+A"(old) : "S"(pair), "D"(1), "b"(6), "c"(7) : "memory");
    assert(pair[1] == 0x700000006);
}
