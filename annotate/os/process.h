/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Running other programs. No shell is involved. An inherited SIG_IGN for SIGCHLD would discard
 * their statuses, so the first call drops it for this process, and hands it on to each program. */
#ifndef FLAMEGRIND_OS_PROCESS_H
#define FLAMEGRIND_OS_PROCESS_H

#include <stdbool.h>
#include <stdio.h>
#include <sys/types.h>

enum { PROCESS_NOT_STARTED = -1 };

typedef struct {
    const char *const *words; /* ending in NULL; the first is looked up on PATH */
    /* NULL is /dev/null. Give `stdin`, `stdout` and `stderr` to share them. */
    FILE *input, *output, *errors;
    const char *variable, *value; /* set for the program, unless either is NULL */
    bool detached;                /* in a session of its own */
    void (*prepare)(void *data);  /* called in the child, last before exec; or NULL */
    void *data;
} Program;

/* Returns once the program has replaced the child; or PROCESS_NOT_STARTED, and errno says why. */
pid_t process_start(const Program *program);

/* Waits for the end, and returns the wait status. */
int process_wait(pid_t pid);

/* Both: the wait status, or PROCESS_NOT_STARTED. */
int process_run(const Program *program);

/* Runs the program and returns its output, for free(); or NULL, and errno says why. With
 * `.errors = stdout` the text holds its standard error too. */
char *process_output(Program program, int *status);

enum { PROCESS_LINE_SIZE = 256 };

/* `line` gets the first line that the program writes to either stream, or why it did not start.
 * True if it exited with status 0. */
bool process_first_line(Program program, char line[PROCESS_LINE_SIZE]);

#endif
