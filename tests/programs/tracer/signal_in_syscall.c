/* A blocked read either fails or starts again, and in both cases the handler runs first. */
#include <assert.h>
#include <errno.h>
#include <signal.h>
#include <sys/time.h>
#include <unistd.h>

static int ends[2];
static volatile int countdown;

static void tick(int signal) {
    (void)signal;
    if (countdown > 0 && --countdown == 0)
        assert(write(ends[1], "x", 1) == 1);
}

int main(void) {
    char byte = 0;
    assert(pipe(ends) == 0);
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = tick}, NULL);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 300}, {0, 300}}, NULL);
    assert(read(ends[0], &byte, 1) == -1 && errno == EINTR);
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = tick, .sa_flags = SA_RESTART}, NULL);
    for (int i = 0; i < 30; i++) {
        countdown = 3;
        assert(read(ends[0], &byte, 1) == 1 && byte == 'x');
    }
}
