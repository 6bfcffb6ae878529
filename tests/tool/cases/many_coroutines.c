/* Coroutines one after another, on stacks of changing size. Half of them are abandoned. */
#include "work.h"
#include <stdlib.h>
#include <ucontext.h>
static ucontext_t home, away;
KEEP static void finishes(void) {
    work(500);
    BARRIER();
}
KEEP static void abandoned(void) {
    work(1500);
    swapcontext(&away, &home);
    BARRIER();
}
int main(void) {
    for (int i = 0; i < SCALE * 10000; i++) {
        size_t size = 16384 + i * 7919L % 50000;
        getcontext(&away);
        away.uc_stack = (stack_t){.ss_sp = malloc(size), .ss_size = size};
        away.uc_link = &home;
        void *stack = away.uc_stack.ss_sp;
        makecontext(&away, i % 2 ? abandoned : finishes, 0);
        swapcontext(&home, &away);
        free(stack);
    }
    return 0;
}
