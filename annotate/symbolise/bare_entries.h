/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Functions of a build with line tables only. DWARF then gives an inlined function a bare name,
 * such as `run`, and gives no function a place. The lines that its code has lead to both: the
 * source says which definition holds them. Without the source, the lines themselves tell namesakes
 * apart. */
#ifndef FLAMEGRIND_SYMBOLISE_BARE_ENTRIES_H
#define FLAMEGRIND_SYMBOLISE_BARE_ENTRIES_H

#include "symbolise/outline.h"

/* The lines of one file that a function's own instructions and calls have. */
typedef struct {
    Id file;
    uint32_t low, high, typical; /* all 0 where there are none */
} LineExtent;

typedef ARRAY(Line) Lines;

/* A few of a function's instructions may have its neighbours' lines, as a prologue's do. So the
 * file is the commonest, and the typical line is the median. Sorts `lines`. */
LineExtent extent_of(Lines *lines);

typedef struct {
    LineExtent extent;
    const void *unit;
    Id function, next; /* the next with this name and file */
} Namesake;

/* Start with the first three fields set, and the rest zeroed. */
typedef struct {
    Profile *profile;
    Id object;
    Outlines *outlines;
    Map called; /* functions by the line of their definition */
    Map first_namesake;
    ARRAY(Namesake) namesakes;
} BareEntries;

/* A function that has a symbol, and whose first instruction has the line `start`. */
Id bare_called_function(BareEntries *entries, const char *name, Id start);

/* An inlined one. Each of a unit's entries is another function, and is to be given once. */
Id bare_inlined_function(BareEntries *entries, const char *name, LineExtent extent,
                         const void *unit);

void bare_entries_free(BareEntries *entries);

#endif
