/* Two coroutines take turns on one stack, which is copied out and in, as greenlets are. */
#include "work.h"
#include <string.h>
#include <ucontext.h>
static _Alignas(16) char stack[1 << 14], saved[2][sizeof stack];
static ucontext_t home, contexts[2];
KEEP static void step(int which, long n) {
    for (;;) {
        work(n);
        swapcontext(&contexts[which], &home);
    }
}
KEEP static void light(void) {
    step(0, 20000);
    BARRIER();
}
KEEP static void heavy(void) {
    step(1, 60000);
    BARRIER();
}
int main(void) {
    for (int i = 0; i < 400; i++) {
        ucontext_t *context = &contexts[i % 2];
        memcpy(stack, saved[i % 2], sizeof stack);
        if (i < 2) {
            getcontext(context);
            context->uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
            makecontext(context, i ? heavy : light, 0);
        }
        swapcontext(&home, context);
        memcpy(saved[i % 2], stack, sizeof stack);
    }
    return 0;
}
