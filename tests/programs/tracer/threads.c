/* Threads come and go, and share work through locks, atomics and their own storage. */
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

enum { THREADS = 4, ROUNDS = 5, STEPS = 2000 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_barrier_t start;
static long locked;
static atomic_long counted;
static _Thread_local volatile long own;

static void *work(void *unused) {
    pthread_barrier_wait(&start);
    for (int i = 0; i < STEPS; i++) {
        own++;
        counted++;
        pthread_mutex_lock(&lock);
        locked++;
        pthread_mutex_unlock(&lock);
    }
    assert(own == STEPS);
    return unused;
}

int main(void) {
    pthread_barrier_init(&start, NULL, THREADS);
    for (int round = 0; round < ROUNDS; round++) {
        pthread_t threads[THREADS];
        for (int i = 0; i < THREADS; i++)
            assert(pthread_create(&threads[i], NULL, work, NULL) == 0);
        for (int i = 0; i < THREADS; i++)
            pthread_join(threads[i], NULL);
    }
    assert(locked == THREADS * ROUNDS * STEPS && counted == locked);
}
