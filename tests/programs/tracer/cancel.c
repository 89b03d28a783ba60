/* Cancelling unwinds a thread through a signal frame, from a system call or from a loop. */
#include <assert.h>
#include <pthread.h>
#include <semaphore.h>
#include <unistd.h>

static sem_t ready;
static int cleanups;

static void clean_up(void *unused) {
    (void)unused;
    cleanups++;
}

static void *wait_for_ever(void *spins) {
    pthread_cleanup_push(clean_up, NULL);
    sem_post(&ready);
    if (spins)
        pthread_setcanceltype(PTHREAD_CANCEL_ASYNCHRONOUS, NULL);
    for (;;)
        if (!spins)
            pause();
    pthread_cleanup_pop(0);
    return NULL;
}

int main(void) {
    sem_init(&ready, 0, 0);
    for (long spins = 0; spins < 2; spins++) {
        pthread_t thread;
        void *result = NULL;
        pthread_create(&thread, NULL, wait_for_ever, (void *)spins);
        sem_wait(&ready);
        usleep(20000);
        pthread_cancel(thread);
        pthread_join(thread, &result);
        assert(result == PTHREAD_CANCELED && cleanups == spins + 1);
    }
}
