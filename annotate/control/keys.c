// SPDX-License-Identifier: GPL-2.0-or-later
#include "control/keys.h"

#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <termios.h>
#include <unistd.h>

static volatile sig_atomic_t quit;
static struct termios saved;
static int keyboard = -1;

static void note_quit(int number) {
    quit = 1;
    // A second Ctrl-C does not wait for the run's answer.
    if (number == SIGINT) signal(number, SIG_DFL);
}

static void restore_terminal(void) {
    tcsetattr(STDIN_FILENO, TCSANOW, &saved);
}

void keys_begin(bool terminal) {
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++)
        sigaction(signals[i], &(struct sigaction){.sa_handler = note_quit, .sa_flags = SA_RESTART},
                  NULL);
    if (!terminal || tcgetpgrp(STDIN_FILENO) != getpgrp() || tcgetattr(STDIN_FILENO, &saved) != 0)
        return;
    struct termios single_keys = saved;
    single_keys.c_lflag &= ~(tcflag_t)(ICANON | ECHO);
    single_keys.c_cc[VMIN] = 1;
    atexit(restore_terminal);
    tcsetattr(STDIN_FILENO, TCSANOW, &single_keys);
    keyboard = STDIN_FILENO;
}

bool keys_wait(double seconds) {
    enum { STEP_MS = 100 };
    for (long left = (long)(seconds * 1000); left > 0 && !quit; left -= STEP_MS) {
        if (poll(&(struct pollfd){keyboard, POLLIN, 0}, 1, left < STEP_MS ? (int)left : STEP_MS) <=
            0)
            continue;
        char key;
        if (read(keyboard, &key, 1) != 1 || key == 'q') quit = 1;
    }
    return !quit;
}
