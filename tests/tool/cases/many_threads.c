/* A thousand threads of two kinds, one after another. */
#include "work.h"
#include <pthread.h>
KEEP static void *light(void *arg) {
    work(20000);
    return arg;
}
KEEP static void *heavy(void *arg) {
    work(60000);
    return arg;
}
int main(void) {
    for (int i = 0; i < SCALE * 1000; i++) {
        pthread_t thread;
        pthread_create(&thread, 0, i % 2 ? heavy : light, 0);
        pthread_join(thread, 0);
    }
    return 0;
}
