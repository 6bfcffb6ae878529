/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Look-ups in one file's DWARF. A unit is indexed only when it is first asked about. Addresses are
 * those of the ELF file. */
#ifndef FLAMEGRIND_SYMBOLISE_DEBUG_INFO_H
#define FLAMEGRIND_SYMBOLISE_DEBUG_INFO_H

#include "symbolise/binary.h"

typedef struct DebugInfo DebugInfo;

/* `path` is BinaryFiles.debug_path. NULL where the DWARF cannot be read. */
DebugInfo *debug_info_open(const char *path);
void debug_info_close(DebugInfo *info);

/* Whether some unit that was asked about is split, and its .dwo file was not found. */
bool debug_info_lacks_split(const DebugInfo *info);

/* A path lasts until debug_info_close(). It is NULL where unknown. */
typedef struct {
    const char *path;
    uint32_t number;
} SourceLine;

SourceLine debug_info_line(DebugInfo *info, uint64_t address);

/* Where a function or inlined call is declared, or with `of_call` where the call was made. */
SourceLine debug_info_position(DebugInfo *info, Dwarf_Die *entry, bool of_call);

/* Where a function is defined. gcc leaves that out for a lambda, which takes its type's place. */
SourceLine debug_info_definition(DebugInfo *info, Dwarf_Die *entry, Dwarf_Die *declaration);

/* Finds the function whose code holds the address. */
bool debug_info_function(DebugInfo *info, uint64_t address, Dwarf_Die *function);

/* The name of a declaration with the namespaces, classes and functions around it. The caller frees
 * it. */
char *debug_info_qualified_name(DebugInfo *info, Dwarf_Die *declaration);

#endif
