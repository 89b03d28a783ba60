/* The 128 bytes below the stack pointer survive jumps, system calls and signals. */
#include <assert.h>
#include <signal.h>
#include <unistd.h>

int red_zone_survives(int pid, int signal);
__asm__("red_zone_survives:\n"
        "    mov $-16, %rdx\n"
        "1:  mov %rdx, (%rsp,%rdx,8)\n"
        "    inc %rdx; jnz 1b\n"
        "    lea 2f(%rip), %rax; jmp *%rax\n"
        "2:  mov $62, %eax; syscall\n" /* kill */
        "    xor %eax, %eax\n"
        "    mov $-16, %rdx\n"
        "3:  cmp %rdx, (%rsp,%rdx,8); jne 4f\n"
        "    inc %rdx; jnz 3b\n"
        "    inc %eax\n"
        "4:  ret\n");

static volatile int handled;

static void handle(int signal) {
    handled = signal;
}

int main(void) {
    signal(SIGUSR1, handle);
    assert(red_zone_survives(getpid(), SIGUSR1));
    assert(handled == SIGUSR1);
}
