/* Thirty handlers are active at once, and the innermost leaves them all with siglongjmp. */
#include "work.h"
#include <setjmp.h>
#include <signal.h>
static sigjmp_buf back;
static volatile int depth;
KEEP static void handler(int sig) {
    if (++depth < 30) raise(sig);
    work(2 * UNIT);
    siglongjmp(back, 1);
}
KEEP static void afterwards(void) {
    work(6 * UNIT);
    BARRIER();
}
int main(void) {
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = handler, .sa_flags = SA_NODEFER}, 0);
    if (!sigsetjmp(back, 1)) raise(SIGUSR1);
    afterwards();
    return 0;
}
