/* Code that changes: in place, one instruction ahead of itself, behind mprotect, and through a second mapping. */
#include <assert.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { PAGE = 4096, ALL = PROT_READ | PROT_WRITE | PROT_EXEC };

static void write_function(unsigned char *code, unsigned char result) {
    memcpy(code, (unsigned char[]){0xb8, result, 0, 0, 0, 0xc3}, 6); /* mov $result, %eax; ret */
}

static int call(unsigned char *code) {
    __builtin___clear_cache((char *)code, (char *)code + PAGE);
    return ((int (*)(void))code)();
}

extern const unsigned char patcher[], patcher_end[];
__asm__("patcher: call 1f\n"
#ifdef __i386__
        "1: pop %ecx; incb 2f + 1 - 1b(%ecx)\n"
#else
        "1: pop %rcx; incb 2f + 1 - 1b(%rcx)\n"
#endif
        "2: mov $0, %eax; ret\n"
        "patcher_end:");

int main(void) {
    unsigned char *code = mmap(NULL, 2 * PAGE, ALL, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    for (int i = 0; i < 20; i++) {
        write_function(code + PAGE - 3, i);
        assert(call(code + PAGE - 3) == i);
    }
    memcpy(code, patcher, patcher_end - patcher);
    for (int i = 1; i < 20; i++)
        assert(call(code) == i);
    for (int i = 0; i < 20; i++) {
        mprotect(code, PAGE, PROT_READ | PROT_WRITE);
        write_function(code, i);
        mprotect(code, PAGE, PROT_READ | PROT_EXEC);
        assert(call(code) == i);
    }
    int file = memfd_create("code", 0);
    assert(ftruncate(file, PAGE) == 0);
    unsigned char *writable = mmap(NULL, PAGE, PROT_WRITE, MAP_SHARED, file, 0);
    assert(mmap(code, PAGE, PROT_READ | PROT_EXEC, MAP_SHARED | MAP_FIXED, file, 0) == code);
    for (int i = 0; i < 20; i++) {
        write_function(writable, i);
        assert(call(code) == i);
    }
}
