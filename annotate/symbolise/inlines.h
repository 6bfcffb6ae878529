/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Gives code its function, and each address that ran its chain of inlined frames, from DWARF. */
#ifndef FLAMEGRIND_SYMBOLISE_INLINES_H
#define FLAMEGRIND_SYMBOLISE_INLINES_H

#include "symbolise/debug_info.h"
#include "symbolise/source_files.h"

typedef ARRAY(int64_t) Offsets;

/* The offsets of a function's instructions, calls and samples, rising and distinct. */
typedef void OffsetFinder(void *data, Id code, Offsets *offsets);

/* `codes` all belong to `object`. Those that the DWARF covers become `from_dwarf`. */
void place_from_dwarf(Profile *profile, Id object, DebugInfo *info, const Ids *codes,
                      const SourceSearch *sources, OffsetFinder *find_offsets, void *data);

#endif
