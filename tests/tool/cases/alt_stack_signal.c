/* A handler runs on an alternate stack that lies above the interrupted stack pointer. */
#include "work.h"
#include <signal.h>
KEEP static void handler(int sig) {
    (void)sig;
    work(20000);
    BARRIER();
}
KEEP static void busy(void) {
    raise(SIGUSR1);
    work(60000);
    BARRIER();
}
int main(void) {
    char area[1 << 17];
    sigaltstack(&(stack_t){.ss_sp = area, .ss_size = sizeof area}, 0);
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = handler, .sa_flags = SA_ONSTACK}, 0);
    for (int i = 0; i < 100; i++) busy();
    return 0;
}
