/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The children of this process: how each ended, and what CPU time it took. That is all that a
 * profile can say of one that was killed, outlived the run, or ran a program that was not followed.
 */
#ifndef FLAMEGRIND_CHILDREN_H
#define FLAMEGRIND_CHILDREN_H

#include "core/valgrind.h"
#include "write/profile.h"

/* Told of every system call that succeeded. */
void children_notice_result(UInt number, const UWord *arguments, UWord result);
/* Charges to no child the time of those that have been reaped since the last one. */
void children_reset_clock(void);
/* In a forked child. */
void children_forget(void);

/* Adds a `child` note for each. */
void children_add_notes(NoteList *notes);
/* The `used` note, as of now. Its text lasts until the next call. */
Note cpu_used_note(void);

#endif
