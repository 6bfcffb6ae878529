/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Reads a seal; see docs/sealing.md. */
#ifndef FLAMEGRIND_READ_SEAL_H
#define FLAMEGRIND_READ_SEAL_H

#include "model/profile.h"
#include "read/cursor.h"

/* The letters of the seal's fields, indexed by DebugState and by Language. */
#define SEAL_DEBUG_LETTERS "-dns--"
#define SEAL_LANGUAGE_LETTERS "-crg"

enum { SEAL_VERSION = 1 };

/* Starts at the version that follows `#:seal`. `codes` has the file's functions so far. A seal that
 * was interrupted, or has a newer version, changes nothing. Returns whether the cursor stands at
 * the start of a line that follows the seal. */
bool read_seal(Profile *profile, Cursor *cursor, const Ids *codes);

#endif
