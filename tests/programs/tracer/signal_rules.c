/* Masks, flags and queues work as POSIX says. */
#include <assert.h>
#include <errno.h>
#include <signal.h>
#include <unistd.h>

static sigset_t during;
static volatile int values[3], count;

static void note(int signal, siginfo_t *info, void *context) {
    (void)signal, (void)context;
    sigprocmask(SIG_BLOCK, NULL, &during);
    values[count++ % 3] = info->si_value.sival_int;
}

static void handle(int signal, int flags) {
    struct sigaction action = {.sa_sigaction = note, .sa_flags = SA_SIGINFO | flags};
    sigaddset(&action.sa_mask, SIGHUP);
    assert(sigaction(signal, &action, NULL) == 0);
}

static void *handler_of(int signal) {
    struct sigaction action;
    sigaction(signal, NULL, &action);
    return action.sa_handler;
}

int main(void) {
    assert(handler_of(SIGSEGV) == SIG_DFL);
    assert(signal(SIGKILL, SIG_IGN) == SIG_ERR && errno == EINVAL);

    sigset_t blocked, none, now;
    sigemptyset(&none);
    sigemptyset(&blocked);
    sigaddset(&blocked, SIGRTMIN);
    sigaddset(&blocked, SIGUSR2);
    handle(SIGRTMIN, 0);
    sigprocmask(SIG_SETMASK, &blocked, NULL);
    for (int i = 1; i <= 3; i++)
        sigqueue(getpid(), SIGRTMIN, (union sigval){i});
    assert(count == 0);
    assert(sigsuspend(&none) == -1 && errno == EINTR);
    assert(count == 1 && sigismember(&during, SIGRTMIN) && !sigismember(&during, SIGUSR2));
    sigprocmask(SIG_SETMASK, &none, &now);
    assert(sigismember(&now, SIGUSR2) && !sigismember(&now, SIGHUP));
    assert(count == 3 && values[0] == 1 && values[1] == 2 && values[2] == 3);

    handle(SIGUSR1, SA_NODEFER | SA_RESETHAND);
    assert(handler_of(SIGUSR1) == note);
    raise(SIGUSR1);
    assert(count == 4 && sigismember(&during, SIGHUP) && !sigismember(&during, SIGUSR1));
    assert(handler_of(SIGUSR1) == SIG_DFL);
}
