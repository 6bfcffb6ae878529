/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The repeats of `rep` string instructions. Each counts as an instruction, though a processor does
 * dozens in a cycle, so they can decide a line's rank or its change. */
#ifndef FLAMEGRIND_ANALYSE_REPEATS_H
#define FLAMEGRIND_ANALYSE_REPEATS_H

#include "analyse/names.h"

/* The repeats within each line's own cost, to be freed. UNKNOWN_LINE has those that are no line's
 * of yours. NULL where there are fewer than `least` in all, or the event is not instructions. */
Cost *repeats_by_line(const Selection *selection, Cost least);

typedef struct {
    Id line;
    Cost own, repeats;
    size_t rank, rank_without; /* from 1, by own cost with and without all lines' repeats */
} RepeatingLine;

typedef ARRAY(RepeatingLine) RepeatingLines;

/* The hot lines that owe their place to repeats, by rank. */
RepeatingLines repeating_lines(const Selection *selection);

/* The repeats of one of those lines; 0 for any other. */
Cost repeats_of(const RepeatingLines *lines, Id line);

void advise_on_repeats(const Selection *selection, Names *names, Sentences *advice);

#endif
