/* SPDX-License-Identifier: GPL-2.0-or-later */
/* One part of our own format; see docs/format.md. */
#ifndef FLAMEGRIND_READ_PART_H
#define FLAMEGRIND_READ_PART_H

#include "model/profile.h"
#include "read/cursor.h"

/* Reads from the version that follows `#:flamegrind` to `#:end`, adding each function to `codes`.
 */
void read_part(Profile *profile, Cursor *cursor, Ids *codes);

/* Reads the fields that `#:object` shares with a seal's record. */
Id read_object(Profile *profile, Cursor *cursor);

#endif
