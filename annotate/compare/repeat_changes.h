/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Changes that are only more or fewer repeats of a `rep` instruction (analyse/repeats.h). A memset
 * that crosses the C library's threshold for `rep stosb` reads as many times the work. */
#ifndef FLAMEGRIND_COMPARE_REPEAT_CHANGES_H
#define FLAMEGRIND_COMPARE_REPEAT_CHANGES_H

#include "compare/changes.h"

typedef struct {
    Cost *by_line[SIDES]; /* NULL where a side has none */
} Repeats;

Repeats repeats_new(const Comparison *comparison);
void repeats_free(Repeats *repeats);

/* Whether repeats make most of the line's change. If so, `counts` has them. */
bool repeats_decide(const Repeats *repeats, const Comparison *comparison, const LineChange *line,
                    Cost counts[SIDES]);

/* Names the lines that changed much, and by their repeats. */
void warn_of_repeats(const Comparison *comparison, Sentences *warnings);

#endif
