// SPDX-License-Identifier: GPL-2.0-or-later
// Threads that signal each other, start and end, and wait in calls that a stop would interrupt,
// until standard input closes. Whatever went wrong meanwhile shows in the output.
#define _GNU_SOURCE
#include "work.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <sys/epoll.h>
#include <unistd.h>

enum { BATCH = 20 };

static atomic_bool finished;
static atomic_long sent, received, sent_sum, received_sum, missed, interrupted, wrong;
static _Thread_local volatile sig_atomic_t raised;

static void on_queued(int number, siginfo_t *info, void *context) {
    (void)number, (void)context;
    received++;
    received_sum += info->si_code == SI_QUEUE ? info->si_value.sival_int : -1;
}

static void on_raised(int number) {
    raised = number;
}

static void accept_queued(int how) {
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, SIGRTMIN);
    pthread_sigmask(how, &set, NULL);
}

static void *sender(void *unused) {
    accept_queued(SIG_UNBLOCK);
    while (!finished) {
        for (int value = 1; value <= BATCH; value++) {
            if (sigqueue(getpid(), SIGRTMIN, (union sigval){.sival_int = value}) != 0) continue;
            sent++;
            sent_sum += value;
            raised = 0;
            raise(SIGUSR1);
            missed += raised != SIGUSR1;
        }
        usleep(50);
    }
    return unused;
}

static void *checked_work(void *unused) {
    sink = 1;
    spin(20000);
    unsigned long first = sink;
    sink = 1;
    spin(20000);
    wrong += sink != first;
    return unused;
}

static void *starter(void *unused) {
    while (!finished) {
        pthread_t thread;
        if (pthread_create(&thread, NULL, checked_work, NULL) == 0) pthread_join(thread, NULL);
        usleep(200);
    }
    return unused;
}

// Gets no signal, so EINTR can only come from a stop.
static void *waiter(void *unused) {
    int poller = epoll_create1(0);
    while (!finished) {
        struct epoll_event event;
        interrupted += epoll_wait(poller, &event, 1, 1) < 0;
        spin(10000);
    }
    return unused;
}

int main(int argc, char **argv) {
    (void)argv;
    sigaction(SIGRTMIN, &(struct sigaction){.sa_sigaction = on_queued, .sa_flags = SA_SIGINFO},
              NULL);
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = on_raised}, NULL);
    accept_queued(SIG_BLOCK);
    void *(*const roles[])(void *) = {sender, sender, starter, waiter};
    pthread_t threads[4];
    int count = argc > 1 ? 4 : 3; // any argument adds the waiter
    for (int i = 0; i < count; i++) pthread_create(&threads[i], NULL, roles[i], NULL);
    say_ready();
    while (getchar() != EOF) continue;
    bool read_failed = ferror(stdin);

    finished = true;
    for (int i = 0; i < count; i++) pthread_join(threads[i], NULL);
    accept_queued(SIG_UNBLOCK);
    printf("busy %d, lost %ld, garbled %ld, missed %ld, interrupted %ld, wrong %ld\n", sent > BATCH,
           sent - received, sent_sum - received_sum, (long)missed, interrupted + read_failed,
           (long)wrong);
    return 0;
}
