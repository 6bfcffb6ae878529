/* Named threads are still blocked when the process exits. */
#define _GNU_SOURCE
#include "work.h"
#include <pthread.h>
#include <semaphore.h>
#include <unistd.h>
static sem_t done;
KEEP static void *light(void *arg) {
    work(2 * UNIT);
    sem_post(&done);
    pause();
    return arg;
}
KEEP static void *heavy(void *arg) {
    pthread_setname_np(pthread_self(), "by itself");
    work(6 * UNIT);
    sem_post(&done);
    pause();
    return arg;
}
int main(void) {
    pthread_t one, other;
    sem_init(&done, 0, 0);
    pthread_create(&one, 0, light, 0);
    pthread_setname_np(one, "by main");
    pthread_create(&other, 0, heavy, 0);
    sem_wait(&done);
    return sem_wait(&done);
}
