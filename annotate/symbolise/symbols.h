/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A binary's function symbols: from its own tables, its debug file, or its MiniDebugInfo. */
#ifndef FLAMEGRIND_SYMBOLISE_SYMBOLS_H
#define FLAMEGRIND_SYMBOLISE_SYMBOLS_H

#include "symbolise/binary.h"

typedef struct {
    uint64_t address;
    const char *name;
} Symbol;

typedef struct {
    ARRAY(Symbol) all;  /* by address, and there the shortest name first */
    struct Dwfl *owner; /* of the names */
} Symbols;

Symbols symbols_read(const BinaryFiles *files);
void symbols_free(Symbols *symbols);

/* How many start at the address. They follow each other from `*first` on. */
size_t symbols_at(const Symbols *symbols, uint64_t address, const Symbol **first);

/* Whether some symbol, mangled or not, has this identifier in it. */
bool symbols_mention(const Symbols *symbols, const char *word);

#endif
