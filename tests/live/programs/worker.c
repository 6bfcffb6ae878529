// SPDX-License-Identifier: GPL-2.0-or-later
// Prints a loopback port. One thread accepts, and gives up if epoll_wait fails; another serves
// one-letter requests inside a region that never ends: `p` parses, `r` renders, `w` works long,
// `f` renders in a child, `h` parses and hangs up but never ends, `q` quits.
#include "work.h"

#include <netinet/in.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/wait.h>
#include <unistd.h>
#include <valgrind/flamegrind.h>

enum { ROUNDS = 100000 };

static int queue[2];

SEPARATE static void parse(void) {
    for (int i = 0; i < ROUNDS; i++) sink += i;
}

SEPARATE static void render(int rounds) {
    for (int i = 0; i < rounds; i++) sink ^= i;
}

SEPARATE static void handle(char request, int client) {
    FLAMEGRIND_BEGIN("request");
    if (request == 'p' || request == 'h') parse();
    if (request == 'r') render(3 * ROUNDS);
    if (request == 'w') render(200 * ROUNDS);
    if (request == 'q') exit(0);
    if (request == 'f' && fork() == 0) {
        render(ROUNDS);
        _exit(0);
    }
    if (request == 'f') wait(NULL);
    if (request == 'h') shutdown(client, SHUT_WR);
    if (request == 'h') pause();
    FLAMEGRIND_END("request");
}

static void *serve(void *unused) {
    FLAMEGRIND_BEGIN("level");
    for (int client; read(queue[0], &client, sizeof client) == sizeof client; close(client)) {
        char request;
        if (read(client, &request, 1) == 1) handle(request, client);
    }
    return unused;
}

int main(void) {
    struct sockaddr_in address = {AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof address;
    int listener = socket(AF_INET, SOCK_STREAM, 0), events = epoll_create1(0);
    struct epoll_event event = {.events = EPOLLIN};
    if (bind(listener, (struct sockaddr *)&address, size) || listen(listener, 8) ||
        getsockname(listener, (struct sockaddr *)&address, &size) || pipe(queue) ||
        epoll_ctl(events, EPOLL_CTL_ADD, listener, &event))
        return 1;
    pthread_t thread;
    pthread_create(&thread, NULL, serve, NULL);
    spin(1);
    printf("%d\n", ntohs(address.sin_port));
    fflush(stdout);

    while (epoll_wait(events, &event, 1, -1) == 1) {
        int client = accept(listener, NULL, NULL);
        if (write(queue[1], &client, sizeof client) != sizeof client) break;
    }
    perror("worker");
    return 1;
}
