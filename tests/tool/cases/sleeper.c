/* One function sleeps and another computes. With an argument, a thread computes meanwhile, and this
 * one makes quick system calls that give up Valgrind's lock. */
#include "work.h"
#include <poll.h>
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>
KEEP static void sleeps(void) {
    usleep(300000);
    BARRIER();
}
KEEP static void *computes(void *arg) {
    work(arg ? 100 * UNIT : UNIT);
    return arg;
}
KEEP static void polls(void) {
    for (int i = 0; i < 100; i++) poll(0, 0, 0);
}
int main(int argc, char **argv) {
    if (argc == 1) {
        sleeps();
        computes(0);
        return 0;
    }
    pthread_t thread;
    pthread_create(&thread, 0, computes, argv);
    polls();
    return pthread_join(thread, 0);
}
