/* The stack overflows; a handler on another stack works, and leaves by siglongjmp. */
#include "work.h"
#include <setjmp.h>
#include <signal.h>
static sigjmp_buf back;
static char area[1 << 17];
KEEP static void on_overflow(int sig) {
    (void)sig;
    work(2 * UNIT);
    siglongjmp(back, 1);
}
KEEP static int endless(int depth) {
    volatile char frame[2000];
    frame[0] = 1;
    return depth < 0 ? 0 : endless(depth + 1) + frame[0];
}
KEEP static void afterwards(void) {
    work(6 * UNIT);
    BARRIER();
}
int main(void) {
    sigaltstack(&(stack_t){.ss_sp = area, .ss_size = sizeof area}, 0);
    sigaction(SIGSEGV, &(struct sigaction){.sa_handler = on_overflow, .sa_flags = SA_ONSTACK}, 0);
    if (!sigsetjmp(back, 1)) return endless(0);
    afterwards();
    return 0;
}
