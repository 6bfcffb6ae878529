/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What a typed word means: `FILE:LINE`, `FILE:FIRST-LAST`, or else functions. Whatever a report
 * prints as a place is understood, with `…` where it was cut, and so is a column after the line. */
#ifndef FLAMEGRIND_ANALYSE_TARGET_H
#define FLAMEGRIND_ANALYSE_TARGET_H

#include "analyse/selection.h"

typedef struct {
    bool *functions, *lines; /* per function and per line: whether it is meant */
    bool has_lines;
} Target;

Target target_new(const Profile *profile);
void target_free(Target *target);

/* Adds what `typed` means. Meaning nothing that ran is an error, which says what is near. `option`
 * is for the message. */
bool target_add(Target *target, const Selection *selection, const char *option, const char *typed,
                Error *error);

/* Per frame, whether it is meant or is inlined into one that is. The caller frees the result. */
bool *target_frames(const Target *target, const Profile *profile);

/* If `typed` is a place in a file of the profile, gives its line numbers and, per file, whether it
 * is meant; else NULL. The caller frees the result. */
bool *place_files(const Selection *selection, const char *typed, uint32_t *first, uint32_t *last);

#endif
