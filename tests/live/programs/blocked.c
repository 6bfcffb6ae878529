// SPDX-License-Identifier: GPL-2.0-or-later
// Blocks a thread in each kind of system call that a stop would disturb. Those with a timeout are
// left to it. The others go on at a line of input; with "signal", a handled signal ends them first.
// Each prints its name, its result, errno and the milliseconds that it took.
#define _GNU_SOURCE
#include "work.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/socket.h>
#include <sys/uio.h>
#include <unistd.h>

enum { TIMEOUT = 3, SIZE = 1 << 20, HEAD = 1000 };

static unsigned char bytes[SIZE];

typedef struct {
    const char *name;
    long (*call)(int end);
    enum { TIMED, SENDS, RECEIVES, WAITS } kind;
    bool is_pipe;
    int ends[2];
    pthread_t thread;
} Call;

static long watch(int end, int milliseconds) {
    struct epoll_event event = {EPOLLIN, {0}};
    int set = epoll_create1(0);
    epoll_ctl(set, EPOLL_CTL_ADD, end, &event);
    return epoll_wait(set, &event, 1, milliseconds);
}

static long epoll_for_ever(int end) {
    return watch(end, -1);
}

static long epoll_timed(int end) {
    return watch(end, TIMEOUT * 1000);
}

static long signal_timed(int end) {
    (void)end;
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, SIGUSR2);
    return sigtimedwait(&set, NULL, &(struct timespec){TIMEOUT, 0});
}

static long sleep_timed(int end) {
    (void)end;
    return nanosleep(&(struct timespec){TIMEOUT, 0}, NULL);
}

static long read_within(int end, int seconds) {
    struct timeval limit = {seconds, 0};
    setsockopt(end, SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof limit);
    return read(end, &limit, 1);
}

static long read_timed(int end) {
    return read_within(end, TIMEOUT);
}

static long read_patient(int end) {
    return read_within(end, 1000);
}

static long write_all(int end) {
    return write(end, bytes, SIZE);
}

static struct iovec pieces[] = {
    {bytes, HEAD}, {bytes + HEAD, SIZE / 2 - HEAD}, {bytes, 0}, {bytes + SIZE / 2, SIZE / 2}};

static long write_pieces(int end) {
    return writev(end, pieces, 4);
}

static long send_pieces(int end) {
    return sendmsg(end, &(struct msghdr){.msg_iov = pieces, .msg_iovlen = 4}, 0);
}

static long receive_all(int end) {
    static unsigned char copy[SIZE];
    long got = recv(end, copy, SIZE, MSG_WAITALL);
    return got < 0 || memcmp(copy, bytes, got) == 0 ? got : -2;
}

static void *make(void *data) {
    Call *call = data;
    double start = seconds_on(CLOCK_MONOTONIC);
    long result = call->call(call->ends[1]);
    int error = result == -1 ? errno : 0;
    printf("%s %ld %d %.0f\n", call->name, result, error,
           (seconds_on(CLOCK_MONOTONIC) - start) * 1000);
    close(call->ends[1]);
    return NULL;
}

static void drain(const Call *call) {
    static unsigned char copy[SIZE + 1];
    long count = 0;
    for (long got; (got = read(call->ends[0], copy + count, sizeof copy - count)) > 0;)
        count += got;
    printf("%s_arrived %ld 0 0\n", call->name, memcmp(copy, bytes, count) == 0 ? count : -2);
}

static void ignore(int signal) {
    (void)signal;
}

int main(int argc, char **argv) {
    static Call calls[] = {
        {"epoll_timed", epoll_timed, TIMED}, {"signal_timed", signal_timed, TIMED},
        {"sleep_timed", sleep_timed, TIMED}, {"read_timed", read_timed, TIMED},
        {"epoll", epoll_for_ever, WAITS},    {"read", read_patient, WAITS},
        {"write", write_all, SENDS, true},   {"writev", write_pieces, SENDS, true},
        {"sendmsg", send_pieces, SENDS},     {"recv", receive_all, RECEIVES}};
    Call *end = calls + sizeof calls / sizeof *calls;
    bool signals = argc > 1 && strcmp(argv[1], "signal") == 0;
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = ignore, .sa_flags = SA_RESTART}, NULL);
    for (long i = 0; i < SIZE; i++) bytes[i] = (unsigned char)(i % 251);
    for (Call *call = calls; call < end; call++) {
        if (call->is_pipe ? pipe(call->ends) : socketpair(AF_UNIX, SOCK_STREAM, 0, call->ends))
            return 1;
        if (call->kind == RECEIVES && write(call->ends[0], bytes, HEAD) != HEAD) return 1;
        pthread_create(&call->thread, NULL, make, call);
    }
    say_ready();
    getchar();
    for (Call *call = end; call-- > calls;) {
        if (call->kind != TIMED && signals) {
            pthread_kill(call->thread, SIGUSR1);
        } else if (call->kind == SENDS) {
            drain(call);
        } else if (call->kind != TIMED) {
            long size = call->kind == WAITS ? 1 : SIZE - HEAD;
            if (send(call->ends[0], bytes + HEAD, size, MSG_NOSIGNAL) != size) return 1;
        }
        pthread_join(call->thread, NULL);
        if (call->kind == SENDS && signals) drain(call);
    }
    return 0;
}
