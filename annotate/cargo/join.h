/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The binaries that Cargo ran under one name become one file, so that the name stands for all. */
#ifndef FLAMEGRIND_CARGO_JOIN_H
#define FLAMEGRIND_CARGO_JOIN_H

#include "cargo/journal.h"

/* Appends the later binaries' profiles to the first one's, and removes them. Adds the files that
 * are left to `profiles`, relative to the current directory where they lie in it. */
void join_profiles(const Journal *journal, Strings *profiles);

#endif
