/* fork, vfork, posix_spawn and exec, with the errors that exec can give. */
#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static volatile int shared, children;

static void count_child(int signal) {
    children += signal == SIGCHLD;
}

static int status_of(pid_t child) {
    int status = 0;
    assert(waitpid(child, &status, 0) == child && WIFEXITED(status));
    return WEXITSTATUS(status);
}

static int exec_error(const char *text, int mode) {
    unlink("file");
    int file = open("file", O_WRONLY | O_CREAT, mode);
    for (; *text; text++)
        assert(write(file, text, 1) == 1);
    close(file);
    execl("./file", "file", NULL);
    return errno;
}

int main(int argc, char **argv) {
    if (argc > 1)
        return atoi(argv[1]);
    signal(SIGCHLD, count_child);
    pid_t child = fork();
    if (child == 0) {
        shared = 1;
        fexecve(open("/proc/self/exe", O_RDONLY | O_CLOEXEC), (char *[]){"again", "3", NULL}, environ);
    }
    assert(status_of(child) == 3 && shared == 0);
    if ((child = vfork()) == 0)
        _exit(shared = 4);
    assert(status_of(child) == 4 && shared == 4);
    assert(posix_spawn(&child, "/proc/self/exe", NULL, NULL, (char *[]){"again", "5", NULL}, environ) == 0);
    assert(status_of(child) == 5 && children == 3);
    assert(posix_spawn(&child, "./missing", NULL, NULL, argv, environ) == ENOENT);
    assert(exec_error("text", 0600) == EACCES);
    assert(exec_error("text", 0700) == ENOEXEC);
    assert(exec_error("#!/missing\n", 0700) == ENOENT);
    assert(exec_error("#!./file\n", 0700) == ELOOP);
    execl("/bin/sh", "sh", "-c", "echo done", NULL);
    return 1;
}
