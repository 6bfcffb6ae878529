/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What a function's DWARF entry says about it. */
#ifndef FLAMEGRIND_SYMBOLISE_ENTRIES_H
#define FLAMEGRIND_SYMBOLISE_ENTRIES_H

#include "model/profile.h"

#include <elfutils/libdw.h>

/* The declaration that an entry is an instance or a definition of; else the entry itself. */
Dwarf_Die entry_declaration(Dwarf_Die *entry);

/* The mangled name, or NULL. */
const char *entry_symbol(Dwarf_Die *entry);

/* Whether the entry is that of the symbol, or of the function that the symbol is a clone of. */
bool entry_has_symbol(Dwarf_Die *entry, const char *symbol);

/* Finds the function that the call or jump at an address of `function` was written to reach. */
bool entry_call_origin(Dwarf_Die *function, uint64_t address, Dwarf_Die *origin);

Language entry_language(Dwarf_Die *entry);

/* What joins the scopes of a name in Fortran or Pascal; empty for Ada, whose entries have whole
 * names; NULL for other languages, whose symbols say it all. */
const char *entry_scope_separator(Dwarf_Die *entry);

/* Whether the language has namespaces or classes, which C has not. */
bool entry_is_scoped(Dwarf_Die *entry);

/* Whether the compiler wrote it: an implicit or defaulted constructor, destructor or operator. */
bool entry_is_generated(Dwarf_Die *entry);

/* Evidence on whether a unit was optimised. Without optimisation every variable lives in the stack
 * frame, and with it few do. */
typedef struct {
    uint64_t in_frame, elsewhere;
} VariableHomes;

void count_variable_home(VariableHomes *homes, Dwarf_Die *variable);

/* Uses the compiler's recorded options where it left them, and the variables otherwise. */
bool entry_is_unoptimised(Dwarf_Die *entry, VariableHomes homes);

#endif
