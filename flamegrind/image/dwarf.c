/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "image/dwarf.h"

enum { AT_STMT_LIST = 0x10, AT_COMP_DIR = 0x1b, FORM_IMPLICIT_CONST = 0x21 };

Cursor dwarf_section(Dwarf *dwarf, DwarfSection which) {
    static const char *const names[DWARF_SECTIONS] = {".debug_line", ".debug_line_str",
                                                      ".debug_str", ".debug_info", ".debug_abbrev"};
    if (!dwarf->is_loaded[which])
        dwarf->sections[which] = elf_debug_section(dwarf->elf, names[which]);
    dwarf->is_loaded[which] = true;
    return dwarf->sections[which].bytes;
}

static DwarfValue number(uint64_t value) {
    return (DwarfValue){.number = value};
}

static DwarfValue text_in(Dwarf *dwarf, DwarfSection strings, uint64_t offset) {
    return (DwarfValue){.text = cursor_text_at(dwarf_section(dwarf, strings), offset)};
}

static DwarfValue skip(Cursor *cursor, uint64_t size) {
    cursor_take(cursor, size);
    return number(0);
}

DwarfValue dwarf_value(Dwarf *dwarf, Cursor *cursor, uint64_t form, unsigned offset_size) {
    switch (form) {
    case 0x08: /* string */
        return (DwarfValue){.text = cursor_text(cursor)};
    case 0x0e: /* strp */
        return text_in(dwarf, DWARF_STR, cursor_number(cursor, offset_size));
    case 0x1f: /* line_strp */
        return text_in(dwarf, DWARF_LINE_STR, cursor_number(cursor, offset_size));
    case 0x0b: /* data1 */
    case 0x0c: /* flag */
        return number(cursor_byte(cursor));
    case 0x05: /* data2 */
        return number(cursor_number(cursor, 2));
    case 0x06: /* data4 */
        return number(cursor_number(cursor, 4));
    case 0x01: /* addr */
    case 0x07: /* data8 */
        return number(cursor_number(cursor, 8));
    case 0x17:   /* sec_offset */
    case 0x1f21: /* GNU_strp_alt */
        return number(cursor_number(cursor, offset_size));
    case 0x0d:   /* sdata */
    case 0x0f:   /* udata */
    case 0x1f01: /* GNU_addr_index */
    case 0x1f02: /* GNU_str_index */
        return number(cursor_unsigned(cursor));
    case 0x19: /* flag_present */
        return number(1);
    case 0x09: /* block */
        return skip(cursor, cursor_unsigned(cursor));
    case 0x1e: /* data16 */
        return skip(cursor, 16);
    default:
        return skip(cursor, cursor_left(*cursor));
    }
}

/* The attribute list of the abbreviation with this code. */
static Cursor find_abbreviation(Cursor table, uint64_t code) {
    for (uint64_t found; (found = cursor_unsigned(&table));) {
        cursor_unsigned(&table); /* tag */
        cursor_byte(&table);     /* whether it has children */
        if (found == code) return table;
        for (uint64_t name = 1; name;) {
            name = cursor_unsigned(&table);
            if (cursor_unsigned(&table) == FORM_IMPLICIT_CONST) cursor_unsigned(&table);
        }
    }
    return (Cursor){0};
}

static void read_directory(Dwarf *dwarf, Cursor unit, unsigned offset_size) {
    if (cursor_number(&unit, 2) >= 5) return;
    Cursor table =
        cursor_from(dwarf_section(dwarf, DWARF_ABBREV), cursor_number(&unit, offset_size));
    cursor_byte(&unit); /* address size */
    Cursor attributes = find_abbreviation(table, cursor_unsigned(&unit));
    const char *directory = NULL;
    uint64_t line_table = UINT64_MAX;
    for (uint64_t name; (name = cursor_unsigned(&attributes)) && cursor_left(unit);) {
        DwarfValue value = dwarf_value(dwarf, &unit, cursor_unsigned(&attributes), offset_size);
        if (name == AT_STMT_LIST) line_table = value.number;
        if (name == AT_COMP_DIR) directory = value.text;
    }
    if (directory) table_put(&dwarf->directories, line_table, 0, (void *)directory);
}

const char *dwarf_directory(Dwarf *dwarf, uint64_t line_table_offset) {
    if (!dwarf->has_directories) {
        unsigned offset_size;
        for (Cursor rest = dwarf_section(dwarf, DWARF_INFO); cursor_left(rest);) {
            Cursor unit = cursor_unit(&rest, &offset_size);
            read_directory(dwarf, unit, offset_size);
        }
        dwarf->has_directories = true;
    }
    const char *directory = table_get(&dwarf->directories, line_table_offset, 0);
    return directory ? directory : "";
}

void dwarf_release(Dwarf *dwarf) {
    for (int i = 0; i < DWARF_SECTIONS; i++) debug_section_release(&dwarf->sections[i]);
    table_release(&dwarf->directories);
}
