/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The little of DWARF that line tables need: attribute values, and each unit's directory. */
#ifndef FLAMEGRIND_DWARF_H
#define FLAMEGRIND_DWARF_H

#include "base/table.h"
#include "image/elf.h"

typedef enum DwarfSection {
    DWARF_LINE,
    DWARF_LINE_STR,
    DWARF_STR,
    DWARF_INFO,
    DWARF_ABBREV,
    DWARF_SECTIONS
} DwarfSection;

/* Start with `elf` set and the rest zeroed. Sections are inflated when first used. */
typedef struct Dwarf {
    const ElfFile *elf;
    DebugSection sections[DWARF_SECTIONS];
    bool is_loaded[DWARF_SECTIONS];
    Table directories;
    bool has_directories;
} Dwarf;

typedef struct DwarfValue {
    uint64_t number;
    const char *text; /* NULL unless it is a string that can be found */
} DwarfValue;

Cursor dwarf_section(Dwarf *dwarf, DwarfSection which);
/* An unknown form empties the cursor. */
DwarfValue dwarf_value(Dwarf *dwarf, Cursor *cursor, uint64_t form, unsigned offset_size);
/* The directory in which the unit with this line table was compiled, or "". Before version 5 the
 * table itself does not say. */
const char *dwarf_directory(Dwarf *dwarf, uint64_t line_table_offset);
void dwarf_release(Dwarf *dwarf);

#endif
