// SPDX-License-Identifier: GPL-2.0-or-later
// Spends CPU time in threads and children that are hard to keep in sight. At the end it prints the
// seconds that the kernel has for itself and the children that it reaped.
#include "work.h"

#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static int gate[2];

SEPARATE static void *busy(void *unused) {
    while (!has_used(0.4)) spin(20000);
    return unused;
}

static void *await_gate(void *unused) {
    char byte;
    return read(gate[0], &byte, 1) < 0 ? NULL : unused;
}

static void *brief(void *unused) {
    spin(50000);
    return unused;
}

static pid_t in_child(void *(*work)(void *), bool holds_gate) {
    pid_t child = fork();
    if (child < 0) exit(1);
    if (child) return child;
    if (!holds_gate) close(gate[1]);
    work(NULL);
    _exit(0);
}

static pthread_t in_thread(void *(*work)(void *)) {
    pthread_t thread;
    if (pthread_create(&thread, NULL, work, NULL) != 0) exit(1);
    return thread;
}

static void *daemonise(void *unused) {
    setsid();
    in_child(busy, true);
    return unused;
}

static void *be_traced(void *unused) {
    while (ptrace(PTRACE_TRACEME, 0, NULL, NULL) != 0) continue;
    return busy(unused);
}

static double seconds_of(int who) {
    struct rusage used;
    getrusage(who, &used);
    return (double)(used.ru_utime.tv_sec + used.ru_stime.tv_sec) +
           (double)(used.ru_utime.tv_usec + used.ru_stime.tv_usec) / 1e6;
}

int main(int argc, char **argv) {
    if (argc < 3 || pipe(gate) != 0) return 1;
    const char *mode = argv[1];
    long count = strtol(argv[2], NULL, 10);
    say_ready();
    if (argc > 3) getchar();
    if (strcmp(mode, "unreaped") == 0) signal(SIGCHLD, SIG_IGN);
    for (long i = 0; i < count; i++) {
        if (strcmp(mode, "idle_children") == 0) in_child(await_gate, false);
        if (strcmp(mode, "idle_threads") == 0) in_thread(await_gate);
        if (strcmp(mode, "brief_children") == 0) waitpid(in_child(brief, false), NULL, 0);
        if (strcmp(mode, "brief_threads") == 0) pthread_join(in_thread(brief), NULL);
    }
    if (strcmp(mode, "idle_threads") == 0) pthread_join(in_thread(busy), NULL);
    if (strcmp(mode, "idle_children") == 0 || strcmp(mode, "unreaped") == 0)
        waitpid(in_child(busy, false), NULL, 0);
    if (strcmp(mode, "traced") == 0) waitpid(in_child(be_traced, false), NULL, 0);
    if (strcmp(mode, "daemon") == 0) in_child(daemonise, true);
    close(gate[1]);
    await_gate(NULL);
    while (wait(NULL) > 0) continue;
    printf("%f\n", seconds_of(RUSAGE_SELF) + seconds_of(RUSAGE_CHILDREN));
    return 0;
}
