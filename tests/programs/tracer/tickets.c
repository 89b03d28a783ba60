/* Threads race for 60000 numbered tickets. */
#include <pthread.h>

enum { THREADS = 3, TICKETS_EACH = 20000 };

static unsigned short counter;

static void *draw(void *unused) {
    for (int i = 0; i < TICKETS_EACH; i++) {
        unsigned short step = 1;
        __asm__ volatile("lock xadd %0, %1" : "+r"(step), "+m"(counter));
    }
    return unused;
}

int main(void) {
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        pthread_create(&threads[i], NULL, draw, NULL);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
}
