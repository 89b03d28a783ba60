/* The clocks run code that the kernel maps. On i386 every system call does, with its sixth argument on the stack. */
#include <assert.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

int main(void) {
    struct timespec fast, slow;
    assert(clock_gettime(CLOCK_MONOTONIC, &fast) == 0);
    assert(syscall(SYS_clock_gettime, CLOCK_MONOTONIC, &slow) == 0);
    assert(slow.tv_sec > fast.tv_sec || (slow.tv_sec == fast.tv_sec && slow.tv_nsec >= fast.tv_nsec));
    assert(clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &fast) == 0); /* The vDSO hands this one to the kernel. */

    int file = memfd_create("pages", 0);
    assert(pwrite(file, "x", 1, 8192) == 1);
    assert(*(char *)mmap(NULL, 1, PROT_READ, MAP_PRIVATE, file, 8192) == 'x');
}
