/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Appends what symbolising found to the profiles that it was read from; see docs/sealing.md. */
#ifndef FLAMEGRIND_SYMBOLISE_WRITE_SEAL_H
#define FLAMEGRIND_SYMBOLISE_WRITE_SEAL_H

#include "symbolise/source_files.h"

/* `sources` is NULL to leave source text out. A file that cannot be sealed is left as it was, with
 * a warning. Returns whether every file is now sealed. */
bool write_seals(const Profile *profile, const SourceSearch *sources);

#endif
