/* Preemptive coroutines: a signal handler switches to the other one, and is returned from later. */
#include "work.h"
#include <signal.h>
#include <ucontext.h>
static ucontext_t home, contexts[2];
static char stacks[2][1 << 17];
static int current;
KEEP static void preempt(int sig) {
    (void)sig;
    current ^= 1;
    swapcontext(&contexts[!current], &contexts[current]);
    BARRIER();
}
KEEP static void light(void) {
    for (int i = 0; i < 100; i++) {
        work(20000);
        raise(SIGUSR1);
    }
}
KEEP static void heavy(void) {
    for (;;) {
        work(60000);
        raise(SIGUSR1);
    }
}
int main(void) {
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = preempt}, 0);
    for (int i = 0; i < 2; i++) {
        getcontext(&contexts[i]);
        contexts[i].uc_stack = (stack_t){.ss_sp = stacks[i], .ss_size = sizeof stacks[i]};
        contexts[i].uc_link = &home;
        makecontext(&contexts[i], i ? heavy : light, 0);
    }
    return swapcontext(&home, &contexts[0]);
}
