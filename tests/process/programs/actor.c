// SPDX-License-Identifier: GPL-2.0-or-later
// Takes the steps that its arguments name, in order. `(` forks a child that takes the steps up to
// `)` and is waited for; `exec` runs the rest of the arguments as a command.
#define _GNU_SOURCE
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { NOBODY = 65534, STEP_FAILED = 99 };

static void check(long result, const char *step) {
    if (result >= 0) return;
    perror(step);
    exit(STEP_FAILED);
}

__attribute__((noinline)) static void work(void) {
    long rounds = 1000000;
    __asm__ volatile("1: dec %0; jnz 1b" : "+r"(rounds));
}

__attribute__((noinline)) static void milestone(void) {
    __asm__ volatile("");
}

__attribute__((noinline)) static void take_lock(void) {
    struct flock lock = {.l_type = F_WRLCK};
    int file = open("lock", O_RDWR | O_CREAT, 0600);
    check(fcntl(file, F_OFD_SETLKW, &lock), "lock");
}

__attribute__((noinline)) static void look_often(void) {
    struct stat status;
    for (int i = 0; i < 20000; i++) stat(".", &status);
}

static void limit_files(int is_for_good) {
    struct rlimit limit;
    getrlimit(RLIMIT_FSIZE, &limit);
    limit.rlim_cur = 512;
    if (is_for_good) limit.rlim_max = limit.rlim_cur;
    check(setrlimit(RLIMIT_FSIZE, &limit), "limit");
}

static void *end_thread(void *unused) {
    return unused;
}

static void run_thread(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, end_thread, NULL);
    pthread_join(thread, NULL);
}

static void do_nothing(int number) {
    (void)number;
}

/* Returns the next step of whichever process this then is. */
static char **run_child(char **steps) {
    pid_t child = fork();
    if (child == 0) return steps;
    siginfo_t info;
    check(waitid(P_PID, child, &info, WEXITED), "wait");
    printf("child %s %d\n", info.si_code == CLD_EXITED ? "exit" : "signal", info.si_status);
    for (int depth = 1; depth; steps++) depth += (**steps == '(') - (**steps == ')');
    return steps;
}

static void run_command(char **words) {
    for (char **word = words; *word; word++)
        if (**word == ')') *word = NULL;
    check(*words ? execvp(*words, words) : -1, "exec");
}

static void give_up_rights(const char *step) {
    if (!strcmp(step, "soft-limit")) limit_files(0);
    if (!strcmp(step, "hard-limit")) limit_files(1);
    if (!strcmp(step, "no-processes")) check(setrlimit(RLIMIT_NPROC, &(struct rlimit){0}), step);
    if (!strcmp(step, "setuid")) check(setgid(NOBODY) | setuid(NOBODY), step);
    if (!strcmp(step, "chroot")) check(chroot("jail") | chdir("/"), step);
    if (!strcmp(step, "close-all")) closefrom(0);
    if (!strcmp(step, "open-all"))
        while (dup(STDERR_FILENO) >= 0) continue;
}

int main(int argc, char **argv) {
    setvbuf(stdout, NULL, _IOLBF, 0);
    for (char **next = argv + (argc > 0); *next;) {
        const char *step = *next++;
        give_up_rights(step);
        if (!strcmp(step, "work")) work();
        if (!strcmp(step, "milestone")) milestone();
        if (!strcmp(step, "(")) next = run_child(next);
        if (!strcmp(step, ")")) return 0;
        if (!strcmp(step, "exec")) run_command(next);
        if (!strcmp(step, "exit")) return (int)strtol(*next, NULL, 10);
        if (!strcmp(step, "raise")) raise((int)strtol(*next++, NULL, 10));
        if (!strcmp(step, "say")) puts(*next++);
        if (!strcmp(step, "unset")) unsetenv(*next++);
        if (!strcmp(step, "handle")) signal(SIGUSR1, do_nothing);
        if (!strcmp(step, "fault")) __asm__ volatile("movl $0, 0");
        if (!strcmp(step, "thread")) run_thread();
        if (!strcmp(step, "daemon")) check(daemon(1, 0), step);
        if (!strcmp(step, "subreaper")) check(prctl(PR_SET_CHILD_SUBREAPER, 1), step);
        if (!strcmp(step, "wait-for-all")) printf("wait %d\n", wait(NULL));
        if (!strcmp(step, "lock")) take_lock();
        if (!strcmp(step, "stat")) look_often();
    }
    return 0;
}
