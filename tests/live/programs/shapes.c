// SPDX-License-Identifier: GPL-2.0-or-later
// Stacks and processes of awkward shapes. Usage: shapes NAME [LIBRARY...]
#define _GNU_SOURCE
#include "work.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

static char **arguments;

SEPARATE static void compute(double seconds) {
    for (double end = thread_seconds() + seconds; !has_used(end);) spin(100000);
}

SEPARATE static void nap(void) {
    char buffer[600];
    snprintf(buffer, sizeof buffer, "%lu", sink);
    usleep(300000);
    sink += (unsigned char)buffer[0];
}

static void sleep_and_compute(void) {
    nap();
    compute(0.3);
}

static void on_signal(int number) {
    compute(0.2);
    sink += number;
}

static void in_handler(void) {
    static char stack[1 << 16];
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = on_signal, .sa_flags = SA_ONSTACK}, NULL);
    raise(SIGUSR1);
    sink++;
}

SEPARATE static void descend(int depth) { // NOLINT(misc-no-recursion)
    volatile char room[200] = {0};
    if (depth)
        descend(depth - 1);
    else
        compute(0.3);
    sink += room[0];
}

static void recursion(void) {
    descend(2000);
    sink++;
}

static void coroutine_body(void) {
    compute(0.2);
    sink++;
}

static void coroutine(void) {
    static char stack[1 << 16];
    ucontext_t caller, callee;
    getcontext(&callee);
    callee.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
    callee.uc_link = &caller;
    makecontext(&callee, coroutine_body, 0);
    swapcontext(&caller, &callee);
}

// Machine code that keeps no frame that could be followed.
static void generated(void) {
    // push %rbp; push $0; xor %ebp,%ebp; 1: dec %rdi; jnz 1b; pop %rbp; pop %rbp; ret
    static const char code[] = "\x55\x6a\x00\x31\xed\x48\xff\xcf\x75\xfb\x5d\x5d\xc3";
    void *page =
        mmap(NULL, 4096, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    memcpy(page, code, sizeof code);
    while (!has_used(0.2)) ((void (*)(long))page)(1000000);
}

SEPARATE static void count_down(long rounds) {
    while (rounds--) __asm__ volatile("");
}

// Runs this program's own code from a second mapping of its file, as V8 does.
static void remapped(void) {
    extern const char __executable_start[]; // NOLINT(bugprone-reserved-identifier,cert-dcl*)
    size_t offset = (const char *)count_down - __executable_start;
    char *copy = mmap(NULL, 8192, PROT_READ | PROT_EXEC, MAP_PRIVATE,
                      open("/proc/self/exe", O_RDONLY), (off_t)(offset / 4096 * 4096));
    while (!has_used(0.2)) ((void (*)(long))(copy + offset % 4096))(1000000);
}

static void plugins(void) {
    for (char **path = arguments; *path; path++) {
        void *library = dlopen(*path, RTLD_NOW);
        void (*run)(void) = (void (*)(void))dlsym(library, "run");
        for (double end = thread_seconds() + 0.2; !has_used(end);) run();
        dlclose(library);
    }
}

static void forked(void) {
    if (fork() == 0) {
        compute(0.2);
        _exit(0);
    }
    wait(NULL);
}

static void *brief(void *unused) {
    compute(0.0005);
    return unused;
}

static void many_threads(void) {
    for (int i = 0; i < 1500; i++) {
        pthread_t thread;
        pthread_create(&thread, NULL, brief, NULL);
        pthread_join(thread, NULL);
    }
}

static void *outlive(void *unused) {
    usleep(50000);
    compute(0.2);
    return unused;
}

static void leader_exits(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, outlive, NULL);
    pthread_exit(NULL);
}

static void *spin_for_ever(void *unused) {
    for (;; sched_yield()) spin(20000);
    return unused;
}

static void *replace(void *unused) {
    char left[16];
    snprintf(left, sizeof left, "%ld", strtol(arguments[0], NULL, 10) - 1);
    spin(200000);
    execl(arguments[-2], arguments[-2], left[0] == '0' ? "sleep_and_compute" : "exec_from_thread",
          left, NULL);
    return unused;
}

static void exec_from_thread(void) {
    pthread_t thread;
    for (int i = 0; i < 4; i++)
        pthread_create(&thread, NULL, i < 3 ? spin_for_ever : replace, NULL);
    spin_for_ever(NULL);
}

// A stop would make this fail with EINTR, or start its timeout again.
static void timed_wait(void) {
    struct epoll_event event;
    printf("%d\n", epoll_wait(epoll_create1(0), &event, 1, 500));
}

int main(int argc, char **argv) {
#define SHAPE(name)                                                                                \
    { #name, name }
    static const struct {
        const char *name;
        void (*run)(void);
    } shapes[] = {
        SHAPE(sleep_and_compute), SHAPE(in_handler),       SHAPE(recursion),  SHAPE(coroutine),
        SHAPE(generated),         SHAPE(plugins),          SHAPE(forked),     SHAPE(many_threads),
        SHAPE(leader_exits),      SHAPE(exec_from_thread), SHAPE(timed_wait), SHAPE(remapped)};
    arguments = argv + 2;
    say_ready();
    for (size_t i = 0; argc > 1 && i < sizeof shapes / sizeof *shapes; i++) {
        if (strcmp(argv[1], shapes[i].name) != 0) continue;
        shapes[i].run();
        return 0;
    }
    return 2;
}
