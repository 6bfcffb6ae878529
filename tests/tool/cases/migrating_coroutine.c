/* One coroutine is run, a slice at a time, by two hundred threads in turn. */
#include "work.h"
#include <pthread.h>
#include <ucontext.h>
static ucontext_t host, guest;
static char stack[1 << 16];
KEEP static void slice(void) {
    work(30000);
    swapcontext(&guest, &host);
    BARRIER();
}
KEEP static void wanderer(void) {
    for (;;) slice();
}
KEEP static void *carrier(void *arg) {
    swapcontext(&host, &guest);
    work(10000);
    return arg;
}
int main(void) {
    getcontext(&guest);
    guest.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
    makecontext(&guest, wanderer, 0);
    for (int i = 0; i < 200; i++) {
        pthread_t thread;
        pthread_create(&thread, 0, carrier, 0);
        pthread_join(thread, 0);
    }
    return 0;
}
