/* A thread is cancelled while blocked; its cleanup runs in the frame that pushed it. */
#include "work.h"
#include <pthread.h>
#include <semaphore.h>
#include <unistd.h>
static sem_t ready;
KEEP static void tidy(void *arg) {
    work(6 * UNIT);
    (void)arg;
    BARRIER();
}
KEEP static void sleeper(void) {
    work(2 * UNIT);
    sem_post(&ready);
    for (;;) pause();
}
KEEP static void *body(void *arg) {
    pthread_cleanup_push(tidy, 0);
    sleeper();
    pthread_cleanup_pop(0);
    return arg;
}
int main(void) {
    pthread_t thread;
    sem_init(&ready, 0, 0);
    pthread_create(&thread, 0, body, 0);
    sem_wait(&ready);
    usleep(20000);
    pthread_cancel(thread);
    return pthread_join(thread, 0);
}
