/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Stands between a shell and a program so that neither can tell. The program shares our process
 * group, so what the terminal or `kill %1` sends reaches it by itself. What is sent to us alone is
 * passed on. We stop when the program stops, and go on when it does.
 *
 * A signal does not say whether it was sent to a group, and a stopped process cannot watch another.
 * Both are asked of a witness: a second child, in the same group, that blocks every signal. */
#ifndef FLAMEGRIND_OS_JOB_H
#define FLAMEGRIND_OS_JOB_H

#include "os/process.h"

#include <signal.h>

typedef struct {
    pid_t program; /* the caller reaps it, and then sets this to 0 */
    pid_t witness;
    int line;          /* to the witness */
    sigset_t old_mask; /* which the program gets */
} Job;

/* Blocks all signals until job_end(), and starts the program with our three streams. With `tied`,
 * it is killed if we are. False if it cannot be run, and errno says why. */
bool job_start(Job *job, const char *const *words, bool tied);

/* Waits for a signal, for `patience` or with NULL for ever, and passes it on if need be. True if it
 * is SIGCHLD: some child may have ended or stopped. */
bool job_await_signal(Job *job, const struct timespec *patience);

/* The signal that has newly stopped the program, or 0. */
int job_stop_signal(const Job *job);

/* If there is one, stops this process with it. Returns once either of the two is continued. */
void job_follow_stop(Job *job);

/* Drops the signals that are pending, and unblocks the rest. */
void job_end(Job *job);

/* Stops this process with a signal that may be blocked or ignored. */
void stop_self(int signal);

#endif
