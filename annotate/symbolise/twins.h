/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Twins: entries for one stretch of machine code, one for each function that was folded into it.
 * The first is the one that was recorded, and all have its input and number. */
#ifndef FLAMEGRIND_SYMBOLISE_TWINS_H
#define FLAMEGRIND_SYMBOLISE_TWINS_H

#include "model/profile.h"

/* The place that holds the offset, or NULL. */
const Place *place_at(const Profile *profile, const Code *code, int64_t offset);
Id frame_at(const Profile *profile, Id code, int64_t offset);

/* Per code, the one that was recorded. The caller frees the result. */
Id *recorded_codes(const Profile *profile);

/* Call once, after stacks were moved to twins. It gives those their own blocks and sites. */
void finish_twins(Profile *profile);

#endif
