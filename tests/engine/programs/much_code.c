/* More code than a small cache holds, with more computed jumps than their table. It runs
 * under frames that must still return afterwards: in a recursion, a handler and a waiting thread.
 */
#include <pthread.h>
#include <signal.h>
#include <stdio.h>

#define KEEP __attribute__((noipa))

long chain(long start, long (*step)(long));
__asm__(".text; .type chain, @function; chain: push %rbx; mov %rsi, %rbx; mov %rdi, %rax\n"
        ".rept 1000; lea 1(%rax), %rdi; call *%rbx\n"
        ".rept 55; lea 1f(%rip), %rcx; jmp *%rcx; 1:\n.endr\n"
        ".endr\n"
        "pop %rbx; ret; .size chain, . - chain");

static pthread_barrier_t meeting;
static volatile long in_handler;

KEEP static long step(long value) {
    return value * 3 % 1000003;
}

KEEP static long descend(int depth, long (*bottom)(void)) {
    return depth ? step(descend(depth - 1, bottom)) + depth : bottom();
}

static long run_chain(void) {
    return chain(1, step);
}

static long wait_twice(void) {
    pthread_barrier_wait(&meeting);
    pthread_barrier_wait(&meeting);
    return 5;
}

static void *waiter(void *result) {
    *(long *)result = descend(100, wait_twice);
    return NULL;
}

static void on_signal(int number) {
    in_handler = number + run_chain();
}

int main(void) {
    long waited;
    pthread_t thread;
    pthread_barrier_init(&meeting, NULL, 2);
    pthread_create(&thread, NULL, waiter, &waited);
    pthread_barrier_wait(&meeting);
    long descended = descend(100, run_chain);
    signal(SIGUSR1, on_signal);
    raise(SIGUSR1);
    pthread_barrier_wait(&meeting);
    pthread_join(thread, NULL);
    printf("%ld %ld %ld\n", descended, in_handler, waited);
    return 0;
}
