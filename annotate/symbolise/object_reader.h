/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What is open of one binary while a profile is symbolised. */
#ifndef FLAMEGRIND_SYMBOLISE_OBJECT_READER_H
#define FLAMEGRIND_SYMBOLISE_OBJECT_READER_H

#include "symbolise/inlines.h"
#include "symbolise/symbols.h"

/* Zeroed, it is closed. */
typedef struct {
    bool is_open;
    DebugInfo *info; /* NULL without DWARF, and then the placer is too */
    Placer *placer;
    Symbols symbols; /* empty for the system's binaries, unless some code had no symbol */
    Outlines outlines;
} ObjectReader;

/* Finds the object's files, and notes in it what was found. Its `codes` that had no symbol get one
 * where the files have it. */
void object_reader_open(ObjectReader *reader, Profile *profile, Id id, const Ids *codes,
                        const Strings *directories, const SourceSearch *sources);
void object_reader_close(ObjectReader *reader);

/* Gives code that DWARF does not cover its symbol for a function, so that a seal keeps that. */
void settle_on_symbol(Profile *profile, Id id);

#endif
