/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Look-ups in one file's DWARF. A unit is indexed only when it is first asked about. Addresses are
 * those of the ELF file. */
#ifndef FLAMEGRIND_SYMBOLISE_DEBUG_INFO_H
#define FLAMEGRIND_SYMBOLISE_DEBUG_INFO_H

#include "symbolise/binary.h"

typedef struct DebugInfo DebugInfo;

/* NULL where there is no DWARF, or it cannot be read. */
DebugInfo *debug_info_open(const BinaryFiles *files);
void debug_info_close(DebugInfo *info);

/* Whether some unit that was asked about is split, and is in no .dwo or .dwp file. */
bool debug_info_lacks_split(const DebugInfo *info);

/* Use this for dwarf_ranges(). */
ptrdiff_t debug_info_ranges(const DebugInfo *info, Dwarf_Die *entry, ptrdiff_t next,
                            Dwarf_Addr *base, Dwarf_Addr *low, Dwarf_Addr *high);

/* A path lasts until debug_info_close(). It is NULL where unknown. */
typedef struct {
    const char *path;
    uint32_t number;
} SourceLine;

/* Where functions were folded into one, each may have lines for the address, and `function` says
 * whose are wanted. It may be NULL. */
SourceLine debug_info_line(DebugInfo *info, Dwarf_Die *function, uint64_t address);

/* Where a function or inlined call is declared, or with `of_call` where the call was made. */
SourceLine debug_info_position(DebugInfo *info, Dwarf_Die *entry, bool of_call);

/* Where a function is defined. gcc leaves that out for a lambda, which takes its type's place. */
SourceLine debug_info_definition(DebugInfo *info, Dwarf_Die *entry, Dwarf_Die *declaration);

/* Finds the function whose code holds the address. */
bool debug_info_function(DebugInfo *info, uint64_t address, Dwarf_Die *function);

/* Finds the definition of a function that was folded into the code at `address`. The unit that
 * has that code is read first, and then perhaps all. */
bool debug_info_folded(DebugInfo *info, const char *symbol, uint64_t address, Dwarf_Die *function);

/* Whether a function that was folded into `kept` has lines of its own for the address. */
bool debug_info_has_own_lines(DebugInfo *info, Dwarf_Die *function, Dwarf_Die *kept,
                              uint64_t address);

/* The name of a declaration with the namespaces, classes and functions around it. The caller frees
 * it. */
char *debug_info_qualified_name(DebugInfo *info, Dwarf_Die *declaration, const char *separator);

#endif
