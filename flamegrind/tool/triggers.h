/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The options that name functions: --toggle-collect, --zero-before, --dump-before, --dump-after. */
#ifndef FLAMEGRIND_TRIGGERS_H
#define FLAMEGRIND_TRIGGERS_H

#include "write/profile.h"

/* `trigger` is one of Function's trigger bits. */
void triggers_add(const char *option, const char *pattern, unsigned trigger);
/* Gives IS_SKIPPED to every function of the file with this path. */
void triggers_skip_object(const char *path);

/* Warns of each pattern that matched no function that ran, and notes it. */
void triggers_report_unmatched(NoteList *notes);

#endif
