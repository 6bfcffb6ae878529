/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Gives code its function, and each address that ran its chain of inlined frames, from DWARF. */
#ifndef FLAMEGRIND_SYMBOLISE_INLINES_H
#define FLAMEGRIND_SYMBOLISE_INLINES_H

#include "symbolise/debug_info.h"
#include "symbolise/outline.h"

#include <string.h>

typedef ARRAY(int64_t) Offsets;

/* The offsets of a function's instructions, calls and samples, rising and distinct. */
typedef void OffsetFinder(void *data, Id code, Offsets *offsets);

static inline bool code_lacks_symbol(const Code *code) {
    return strstr(code->symbol, "+0x");
}

/* Works on the code of one object. It keeps the pointers. */
typedef struct Placer Placer;

Placer *placer_new(Profile *profile, Id object, DebugInfo *info, Outlines *outlines,
                   OffsetFinder *find_offsets, void *data);
void placer_free(Placer *placer);

/* Those of the `codes` that the DWARF covers become `from_dwarf`. */
void place_from_dwarf(Placer *placer, const Ids *codes);

/* Gives places to a twin of `code`, from the entry of the function that was folded into that. False
 * where the DWARF does not describe that function's own instructions. */
bool place_twin(Placer *placer, Id code, Id twin, Dwarf_Die *entry);

#endif
