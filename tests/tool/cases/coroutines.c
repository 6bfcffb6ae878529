/* Two coroutines on their own stacks take turns. Neither ever calls the other. */
#include "work.h"
#include <stdlib.h>
#include <ucontext.h>
static ucontext_t home, first, second;
KEEP static void produce(void) {
    for (int i = 0; i < 100; i++) {
        work(20000);
        swapcontext(&first, &second);
    }
}
KEEP static void consume(void) {
    for (;;) {
        work(60000);
        swapcontext(&second, &first);
    }
}
static void prepare(ucontext_t *context, void (*entry)(void)) {
    getcontext(context);
    context->uc_stack = (stack_t){.ss_sp = malloc(1 << 16), .ss_size = 1 << 16};
    context->uc_link = &home;
    makecontext(context, entry, 0);
}
int main(void) {
    prepare(&first, produce);
    prepare(&second, consume);
    return swapcontext(&home, &first);
}
