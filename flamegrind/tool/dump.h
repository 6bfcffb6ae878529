/* SPDX-License-Identifier: GPL-2.0-or-later */
/* When profiles are written, under which names, and what is said about it. */
#ifndef FLAMEGRIND_DUMP_H
#define FLAMEGRIND_DUMP_H

#include "core/valgrind.h"
#include "track/thread.h"

/* Chooses the profile's name, and ends the run if it cannot be written. */
void dump_start(void);
/* In a forked child, whose costs start from zero. */
void dump_restart_in_child(void);

/* Writes the costs since the last dump, and zeroes them; with --separate-threads, only those of
 * `thread`, unless that is NULL. Returns the file's name, valid until the next dump; or NULL after
 * reporting a failure, and then the costs are kept. */
const char *dump_stretch(Thread *thread, const char *reason);
/* Forgets what dump_stretch would write. */
void dump_zero(Thread *thread);
/* Writes the same costs to `path`, and keeps them. Returns an errno, or 0. */
int dump_snapshot(const char *path);

/* Writes the profile as it will stand if the exec succeeds. Whatever fails, the program goes on. */
void dump_before_exec(const char *program, const char *command, bool is_followed);
/* A failure to write, now or earlier, changes the exit status of the run's first process only. */
void dump_at_exit(void);

/* Adds a note to every profile from now on, once. `text` is copied. */
void dump_note(const char *kind, const char *text);

const char *dump_command(void);
/* Where the process's last profile will go. */
const char *dump_last_path(void);
unsigned dump_count(void);

#endif
