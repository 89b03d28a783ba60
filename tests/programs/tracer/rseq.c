/* Restartable sequences name the program's addresses, so the tracer declines them, and libc must manage without. */
#include <assert.h>
#include <sched.h>

int main(void) {
    cpu_set_t allowed;
    assert(sched_getaffinity(0, sizeof allowed, &allowed) == 0);
    for (int cpu = 0; cpu < CPU_SETSIZE; cpu++) {
        if (!CPU_ISSET(cpu, &allowed))
            continue;
        cpu_set_t one;
        CPU_ZERO(&one);
        CPU_SET(cpu, &one);
        assert(sched_setaffinity(0, sizeof one, &one) == 0);
        assert(sched_getcpu() == cpu);
    }
}
