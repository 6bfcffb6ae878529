// SPDX-License-Identifier: GPL-2.0-or-later
// Prints a loopback port and serves one-letter requests on it: `p` parses, `r` renders, `b` renders
// until the next request, `q` quits. A second thread only waits.
#include "work.h"

#include <netinet/in.h>
#include <poll.h>
#include <pthread.h>
#include <unistd.h>

enum { ROUNDS = 100000 };

SEPARATE static void parse(void) {
    for (int i = 0; i < ROUNDS; i++) sink += i;
}

SEPARATE static void render(void) {
    for (int i = 0; i < 3 * ROUNDS; i++) sink ^= i;
}

SEPARATE static void handle(char request, int listener) {
    if (request == 'p') parse();
    if (request == 'r') render();
    while (request == 'b' && poll(&(struct pollfd){listener, POLLIN, 0}, 1, 1) <= 0) render();
    sink++;
}

SEPARATE static int await_client(int listener) {
    int client = accept(listener, NULL, NULL);
    sink++;
    return client;
}

static void *idle(void *unused) {
    for (;;) pause();
    return unused;
}

int main(void) {
    struct sockaddr_in address = {AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof address;
    int listener = socket(AF_INET, SOCK_STREAM, 0);
    if (bind(listener, (struct sockaddr *)&address, size) || listen(listener, 8) ||
        getsockname(listener, (struct sockaddr *)&address, &size))
        return 1;
    pthread_t thread;
    pthread_create(&thread, NULL, idle, NULL);
    spin(1);
    printf("%d\n", ntohs(address.sin_port));
    fflush(stdout);

    for (char request = 0; request != 'q';) {
        int client = await_client(listener);
        if (client < 0 || read(client, &request, 1) != 1) return 1;
        if (request == 'b') shutdown(client, SHUT_WR);
        handle(request, listener);
        close(client);
    }
    return 0;
}
