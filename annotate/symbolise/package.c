/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "symbolise/package.h"

#include "base/cursor.h"

#include <dwarf.h>
#include <elf.h>
#include <string.h>

/* The index's numbers for sections. Only version 5 has the last. */
enum { COLUMN_INFO = 1, COLUMN_ABBREV = 3, COLUMN_STR_OFFSETS = 6, COLUMN_RNGLISTS = 8 };

/* dwarf_ranges() takes the offsets 0 and 1 for commands, so no list may start there. */
enum { RANGES_PADDING = 2 };

typedef enum { INFO, ABBREV, STR_OFFSETS, STR, ADDR, RANGES, RNGLISTS, SECTIONS } Section;

static const char *const section_names[SECTIONS] = {
    ".debug_info", ".debug_abbrev", ".debug_str_offsets", ".debug_str",
    ".debug_addr", ".debug_ranges", ".debug_rnglists"};

typedef struct {
    Elf64_Ehdr header;
    Elf64_Shdr sections[SECTIONS + 2]; /* between the null one and the names */
    char names[128];
} Image;

typedef struct {
    Image *image;
    Elf *elf;
    Dwarf *dwarf;
    Dwarf_Addr base;
    Dwarf_Word ranges_base;
    Cursor rnglists;
} Unit;

struct Package {
    DwarfFile file;
    Cursor addresses, ranges; /* the binary's; the second is a padded copy */
    unsigned version;
    uint64_t column_count;
    Cursor ids, rows, columns, offsets, sizes;
    ARRAY(Unit) units;
    Map unit_ids; /* by their Dwarf_CU */
};

static Cursor contents(const DwarfFile *file, const char *name) {
    Elf_Data *data = dwarf_file_section(file, name);
    if (!data || !data->d_buf) return (Cursor){0};
    return (Cursor){data->d_buf, (const uint8_t *)data->d_buf + data->d_size};
}

static uint64_t number_at(Cursor table, uint64_t index, unsigned size) {
    Cursor item = cursor_part(table, index * size, size);
    return cursor_number(&item, size);
}

static bool read_index(Package *package) {
    enum { MOST_COLUMNS = 64 };
    Cursor index = contents(&package->file, "cu_index");
    package->version = cursor_number(&index, 4);
    uint64_t columns = package->column_count = cursor_number(&index, 4);
    uint64_t units = cursor_number(&index, 4), slots = cursor_number(&index, 4);
    if ((package->version != 2 && package->version != 5) || columns > MOST_COLUMNS) return false;
    package->ids = cursor_take(&index, 8 * slots);
    package->rows = cursor_take(&index, 4 * slots);
    package->columns = cursor_take(&index, 4 * columns);
    package->offsets = cursor_take(&index, 4 * columns * units);
    package->sizes = cursor_take(&index, 4 * columns * units);
    return package->sizes.at;
}

Package *package_open(const char *path, const DwarfFile *binary) {
    Package *package = allocate(1, sizeof *package);
    package->file = dwarf_file_open(path);
    if (!package->file.elf || !read_index(package)) {
        package_close(package);
        return NULL;
    }
    package->addresses = contents(binary, "addr");
    Cursor ranges = contents(binary, "ranges");
    uint8_t *padded = allocate(RANGES_PADDING + cursor_left(ranges), 1);
    if (ranges.at) memcpy(padded + RANGES_PADDING, ranges.at, cursor_left(ranges));
    package->ranges = (Cursor){padded, padded + RANGES_PADDING + cursor_left(ranges)};
    return package;
}

void package_close(Package *package) {
    array_each(unit, &package->units) {
        dwarf_end(unit->dwarf);
        elf_end(unit->elf);
        free(unit->image);
    }
    dwarf_file_close(&package->file);
    map_free(&package->unit_ids);
    free_each(package->units.at, (void *)package->ranges.at, package);
}

/* The index is a hash table. Rows count from 1, and 0 is an empty slot. */
static uint64_t row_of(const Package *package, uint64_t id) {
    uint64_t slots = cursor_left(package->ids) / 8, step = (id >> 32) | 1;
    for (uint64_t tried = 0; tried < slots; tried++) {
        uint64_t slot = (id + tried * step) & (slots - 1), row = number_at(package->rows, slot, 4);
        if (!row || number_at(package->ids, slot, 8) == id) return row;
    }
    return 0;
}

static Cursor stretch(const Package *package, uint64_t row, unsigned column, const char *name) {
    for (uint64_t i = 0; i < package->column_count; i++) {
        uint64_t cell = (row - 1) * package->column_count + i;
        if (number_at(package->columns, i, 4) == column)
            return cursor_part(contents(&package->file, name), number_at(package->offsets, cell, 4),
                               number_at(package->sizes, cell, 4));
    }
    return (Cursor){0};
}

/* An ELF file with all the sections, each of one byte. */
static Image *image_new(void) {
    Image *image = allocate(1, sizeof *image);
    image->header = (Elf64_Ehdr){
        .e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB, EV_CURRENT},
        .e_type = ET_EXEC,
        .e_version = EV_CURRENT,
        .e_shoff = offsetof(Image, sections),
        .e_ehsize = sizeof image->header,
        .e_shentsize = sizeof *image->sections,
        .e_shnum = SECTIONS + 2,
        .e_shstrndx = SECTIONS + 1};
    char *name = image->names + 1;
    for (int i = 0; i < SECTIONS; i++) {
        image->sections[1 + i] =
            (Elf64_Shdr){.sh_name = name - image->names, .sh_type = SHT_PROGBITS, .sh_size = 1};
        name = stpcpy(name, section_names[i]) + 1;
    }
    image->sections[SECTIONS + 1] = (Elf64_Shdr){
        .sh_type = SHT_STRTAB, .sh_offset = offsetof(Image, names), .sh_size = sizeof image->names};
    return image;
}

static void open_sections(Unit *unit, const Cursor *sections) {
    unit->image = image_new();
    unit->elf = elf_memory((char *)unit->image, sizeof *unit->image);
    for (int i = 0; i < SECTIONS; i++) {
        Elf_Data *data = elf_getdata(elf_getscn(unit->elf, 1 + i), NULL);
        if (!data) return;
        data->d_buf = (void *)sections[i].at;
        data->d_size = cursor_left(sections[i]);
    }
    unit->dwarf = dwarf_begin_elf(unit->elf, DWARF_C_READ, NULL);
}

/* 0 where the entry lacks it. */
static Dwarf_Word offset_attribute(Dwarf_Die *entry, unsigned name) {
    Dwarf_Attribute attribute;
    Dwarf_Word value = 0;
    uint8_t size = 0;
    if (!dwarf_attr(entry, name, &attribute)) return 0;
    if (attribute.form != DW_FORM_sec_offset)
        return dwarf_formudata(&attribute, &value) ? 0 : value;
    /* libdw would refuse an offset into a section that it takes to be the skeleton's. */
    dwarf_cu_info(attribute.cu, NULL, NULL, NULL, NULL, NULL, NULL, &size);
    return number_at((Cursor){attribute.valp, attribute.valp + size}, 0, size);
}

bool package_unit(Package *package, Dwarf_Die *skeleton, Dwarf_Die *split) {
    uint64_t id = 0;
    dwarf_cu_info(skeleton->cu, NULL, NULL, NULL, NULL, &id, NULL, NULL);
    uint64_t row = row_of(package, id);
    if (!row) return false;
    Unit unit = {.ranges_base = offset_attribute(skeleton, DW_AT_GNU_ranges_base)};
    if (dwarf_lowpc(skeleton, &unit.base)) unit.base = 0;
    if (package->version == 5)
        unit.rnglists = stretch(package, row, COLUMN_RNGLISTS, "rnglists.dwo");
    Dwarf_Word first_address = offset_attribute(skeleton, DW_AT_addr_base) +
                               offset_attribute(skeleton, DW_AT_GNU_addr_base);
    open_sections(&unit,
                  (Cursor[SECTIONS]){
                      [INFO] = stretch(package, row, COLUMN_INFO, "info.dwo"),
                      [ABBREV] = stretch(package, row, COLUMN_ABBREV, "abbrev.dwo"),
                      [STR_OFFSETS] = stretch(package, row, COLUMN_STR_OFFSETS, "str_offsets.dwo"),
                      [STR] = contents(&package->file, "str.dwo"),
                      [ADDR] = cursor_from(package->addresses, first_address),
                      [RANGES] = package->ranges,
                      [RNGLISTS] = unit.rnglists});
    array_push(&package->units, unit);
    Dwarf_CU *first;
    if (!unit.dwarf || dwarf_get_units(unit.dwarf, NULL, &first, NULL, NULL, split, NULL) ||
        !split->addr)
        return false;
    map_put(&package->unit_ids, (uintptr_t)first, package->units.count - 1);
    return true;
}

/* Where an entry's list of ranges starts, in the section that its unit was given. */
static ptrdiff_t list_offset(const Unit *unit, Dwarf_Die *entry, unsigned form) {
    enum { HEADER_AFTER_LENGTH = 8 };
    Dwarf_Word value = offset_attribute(entry, DW_AT_ranges);
    Dwarf_Half version = 0;
    dwarf_cu_info(entry->cu, &version, NULL, NULL, NULL, NULL, NULL, NULL);
    if (version < 5) return (ptrdiff_t)(RANGES_PADDING + unit->ranges_base + value);
    if (form != DW_FORM_rnglistx) return (ptrdiff_t)value;
    unsigned size;
    Cursor lists = unit->rnglists;
    Cursor table = cursor_from(cursor_unit(&lists, &size), HEADER_AFTER_LENGTH);
    return table.at ? table.at - unit->rnglists.at + (ptrdiff_t)number_at(table, value, size) : 0;
}

ptrdiff_t package_ranges(const Package *package, Dwarf_Die *entry, ptrdiff_t next, Dwarf_Addr *base,
                         Dwarf_Addr *low, Dwarf_Addr *high) {
    Dwarf_Attribute ranges;
    Id id = package && !next ? map_find(&package->unit_ids, (uintptr_t)entry->cu) : NONE;
    if (id != NONE && dwarf_attr(entry, DW_AT_ranges, &ranges)) {
        *base = package->units.at[id].base;
        next = list_offset(&package->units.at[id], entry, ranges.form);
    }
    return dwarf_ranges(entry, next, base, low, high);
}
