// SPDX-License-Identifier: GPL-2.0-or-later
// A job for a shell. It prints its PID and works until it is ended, saying which signals it caught.
// `stop` stops itself first, `read` reads a line first, `ignore` ignores SIGTSTP, and `editor`
// tidies up on SIGTSTP before it stops.
#include "work.h"

#include <signal.h>
#include <string.h>
#include <unistd.h>

static volatile sig_atomic_t caught[_NSIG];

static void count(int signal) {
    caught[signal]++;
}

int main(int argc, char **argv) {
    const char *mode = argc > 1 ? argv[1] : "";
    struct sigaction counting = {.sa_handler = count, .sa_flags = SA_RESTART};
    sigaction(SIGRTMIN + 1, &counting, NULL);
    sigaction(SIGRTMIN + 2, &counting, NULL);
    if (strcmp(mode, "ignore") == 0) signal(SIGTSTP, SIG_IGN);
    if (strcmp(mode, "editor") == 0) sigaction(SIGTSTP, &counting, NULL);
    setvbuf(stdout, NULL, _IOLBF, 0);
    printf("pid %d.\n", getpid());
    if (strcmp(mode, "stop") == 0) raise(SIGSTOP);
    if (strcmp(mode, "read") == 0) printf("read %c\n", getchar());
    puts("working");
    while (!caught[SIGRTMIN + 2]) {
        spin(100000);
        if (!caught[SIGTSTP]) continue;
        caught[SIGTSTP] = 0;
        usleep(100000);
        puts("tidied");
        signal(SIGTSTP, SIG_DFL);
        raise(SIGTSTP);
    }
    printf("caught %d\n", caught[SIGRTMIN + 1]);
    return 0;
}
