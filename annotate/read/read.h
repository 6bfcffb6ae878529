/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Reads profiles, ours or any other in the callgrind format, into the model. */
#ifndef FLAMEGRIND_READ_READ_H
#define FLAMEGRIND_READ_READ_H

#include "model/profile.h"

/* Sums the files; NULL on bad input. A foreign file's stacks are estimated from the costs of the
 * event `guide`, or of its first where that is NULL. The result is not yet symbolised. */
Profile *read_profiles(const Strings *paths, const char *guide, Error *error);

#endif
