/* Another process sends a fault's signal while this one computes, and the computation goes on.
 * Usage: sent_faults SIGNAL handled|fatal */
#define _GNU_SOURCE
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SIGNALS = 50 };

static volatile struct { int spinning, received, code; } * shared;

static void on_signal(int number, siginfo_t *info, void *context) {
    (void)number, (void)context;
    shared->code |= info->si_code;
    shared->spinning = 0;
    shared->received++;
}

/* Calls and returns, with the carry flag live across them, and r10 and r11 each counting by it.
 * Returns 0 unless a signal disturbed them. */
long spin(volatile void *counts);
__asm__(
    ".text; .type spin, @function; spin: xor %r10d, %r10d; xor %r11d, %r11d; xor %eax, %eax\n"
    "lea leaf(%rip), %rsi\n"
    "1: stc; call leaf; adc $0, %r10; stc; call *%rsi; adc $0, %r11; inc %rax; movl $1, (%rdi)\n"
    "cmpl $50, 4(%rdi); jl 1b\n"
    "sub %rax, %r10; sub %r11, %rax; or %r10, %rax; ret; .size spin, . - spin\n"
    ".type leaf, @function; leaf: ret; .size leaf, . - leaf");

int main(int argc, char **argv) {
    if (argc != 3) return 2;
    int number = atoi(argv[1]), parent = getpid();
    shared = mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (!strcmp(argv[2], "handled"))
        sigaction(number, &(struct sigaction){.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO},
                  NULL);
    if (fork() == 0) {
        for (int sent = 0; sent < SIGNALS && getppid() == parent; usleep(200))
            if (shared->received == sent && shared->spinning) sent += !kill(parent, number);
        _exit(0);
    }
    long disturbance = spin(shared);
    wait(NULL);
    printf("%d signals, code %d, disturbance %ld\n", shared->received, shared->code, disturbance);
    return 0;
}
