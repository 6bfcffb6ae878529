/* Prints the x87 and SSE state wherever the kernel keeps, resets or hands it on. */
#define _GNU_SOURCE
#include <fenv.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

static volatile long double long_one = 1;
static volatile double one = 1;
static volatile int ticks;
static pthread_barrier_t turn;
static sigjmp_buf escape;

static void show(const char *where) {
    _Alignas(16) uint8_t image[512];
    uint16_t control, status;
    uint32_t mxcsr;
    __asm__ volatile("fxsave %0; fnstcw %1; fnstsw %2; stmxcsr %3"
                     : "=m"(image), "=m"(control), "=m"(status), "=m"(mxcsr));
    printf("%s: control %x status %x tags %x mxcsr %x, saved alike %d, thirds %La %La %a %a\n",
           where, control, status, image[4], mxcsr,
           !memcmp(image, &control, 2) && !memcmp(image + 24, &mxcsr, 4), long_one / 3,
           -long_one / 3, one / 3, -one / 3);
    fflush(stdout);
}

static void on_inner(int number) {
    (void)number;
    show("inner handler");
    fesetround(FE_TOWARDZERO);
}

static void on_outer(int number) {
    (void)number;
    show("outer handler");
    fesetround(FE_DOWNWARD);
    raise(SIGUSR2);
    show("outer handler again");
}

static void on_fault(int number) {
    show(number == SIGFPE ? "arithmetic fault" : "memory fault");
    siglongjmp(escape, 1);
}

static void on_tick(int number) {
    (void)number;
    __asm__ volatile("fninit; fldz; fldz; fstp %st; fstp %st");
    ticks++;
}

/* Values of 80 bits wait on the x87 stack while a system call brings a signal. */
static void signal_with_full_stack(void) {
    long double first = long_one / 7, second = long_one / 11;
    long call = SYS_kill, self = getpid();
    __asm__ volatile("syscall"
                     : "+t"(first), "+u"(second), "+a"(call)
                     : "D"(self), "S"(SIGUSR1)
                     : "rcx", "r11", "memory");
    printf("kept %La %La\n", first, second);
}

static void spin_with_full_stack(void) {
    long double first = long_one / 13, second = long_one / 17;
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 1000}, {0, 1000}}, NULL);
    __asm__ volatile("1: fxch; fxch; cmpl $5, %2; jl 1b" : "+t"(first), "+u"(second) : "m"(ticks));
    setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL);
    printf("kept %La %La\n", first, second);
}

static void *other_thread(void *unused) {
    show("new thread");
    fesetround(FE_DOWNWARD);
    pthread_barrier_wait(&turn);
    pthread_barrier_wait(&turn);
    show("thread again");
    return unused;
}

static void threads(void) {
    pthread_t thread;
    pthread_barrier_init(&turn, NULL, 2);
    pthread_create(&thread, NULL, other_thread, NULL);
    pthread_barrier_wait(&turn);
    show("beside the thread");
    fesetround(FE_TOWARDZERO);
    pthread_barrier_wait(&turn);
    pthread_join(thread, NULL);
    show("after the thread");
}

static void faults(void) {
    if (!sigsetjmp(escape, 1)) *(volatile int *)(uintptr_t)ticks = 0;
    show("after a jump from the handler");
    feclearexcept(FE_ALL_EXCEPT);
    feenableexcept(FE_DIVBYZERO);
    if (!sigsetjmp(escape, 1)) one /= one - 1;
    feenableexcept(FE_DIVBYZERO);
    if (!sigsetjmp(escape, 1)) long_one /= long_one - 1;
    show("after the traps");
}

int main(void) {
    signal(SIGUSR1, on_outer);
    signal(SIGUSR2, on_inner);
    signal(SIGALRM, on_tick);
    signal(SIGSEGV, on_fault);
    signal(SIGFPE, on_fault);
    show("start");
    fesetround(FE_UPWARD);
    signal_with_full_stack();
    show("after the handlers");
    spin_with_full_stack();
    show("after the timer");
    if (fork() == 0) {
        show("child");
        _exit(0);
    }
    wait(NULL);
    threads();
    threads();
    faults();
    return 0;
}
