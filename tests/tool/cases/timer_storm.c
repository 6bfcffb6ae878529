/* A timer interrupts calls, returns and longjmps wherever they are. */
#include "work.h"
#include <setjmp.h>
#include <signal.h>
#include <sys/time.h>
static volatile int ticks;
static jmp_buf back;
KEEP static void on_tick(int sig) {
    (void)sig;
    work(10);
    ticks++;
}
KEEP static void leave(void) {
    longjmp(back, 1);
}
KEEP static void left(void) {
    work(5);
    if (!setjmp(back)) leave();
    BARRIER();
}
KEEP static void right(void) {
    work(5);
    BARRIER();
}
int main(void) {
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = on_tick}, 0);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 200}, {0, 200}}, 0);
    while (ticks < 200) {
        left();
        right();
    }
    signal(SIGALRM, SIG_IGN);
    return 0;
}
