/* The program sees itself, and nothing of the tracer. */
#include <assert.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/auxv.h>
#include <sys/prctl.h>
#include <unistd.h>

extern const char _start[];

int main(int argc, char **argv) {
    char path[4096] = "", name[16] = "";
    assert(readlink("/proc/self/exe", path, sizeof path) > 0);
    prctl(PR_GET_NAME, name);
    printf("%d %s %s %s %s\n", argc, argv[0], path, name, (const char *)getauxval(AT_EXECFN));
    assert(getauxval(AT_ENTRY) == (uintptr_t)_start);
    for (int fd = 3; fd < 100; fd++)
        assert(fcntl(fd, F_GETFD) == -1);
    unsigned digest = 0;
    for (char **variable = environ; *variable; variable++)
        for (const char *letter = *variable; *letter; letter++)
            digest = 31 * digest + *letter;
    printf("environment %x\n", digest);
    char line[100] = "";
    printf("%zd %s\n", read(open("/proc/self/cmdline", O_RDONLY), line, sizeof line), line);
#ifndef __PIE__
    assert((uintptr_t)sbrk(0) <= UINT32_MAX); /* so a pointer that is cut to 32 bits still works */
#endif
    assert(sbrk(1 << 20) != (void *)-1);
}
