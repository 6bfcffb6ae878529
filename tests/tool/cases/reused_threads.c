/* A thread exits from deep inside; the next thread gets its id and its stack. */
#include "work.h"
#include <pthread.h>
KEEP static void quit(void) {
    work(200000);
    pthread_exit(0);
}
KEEP static void *loader(void *arg) {
    quit();
    return arg;
}
KEEP static void *solver(void *arg) {
    work(600000);
    return arg;
}
int main(void) {
    for (int i = 0; i < 40; i++) {
        pthread_t thread;
        pthread_create(&thread, 0, i % 2 ? solver : loader, 0);
        pthread_join(thread, 0);
    }
    return 0;
}
