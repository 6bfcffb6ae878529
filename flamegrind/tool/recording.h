/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The stretch between a controller's `record` and `finish`, and what its profile says it lacks. */
#ifndef FLAMEGRIND_RECORDING_H
#define FLAMEGRIND_RECORDING_H

#include "core/valgrind.h"
#include "write/profile.h"

/* Turns on counting and the timeline, and puts them back as they were. The caller dumps first. */
void recording_begin(void);
void recording_end(void);
/* A forked child goes on counting as its parent did, but nobody waits for its stretch. */
bool recording_is_on(void);

void recording_notice_cut(const char *by);
void recording_notice_fork(ThreadId tid);
void recording_add_notes(NoteList *notes);

#endif
