/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "image/lines.h"

#include "base/arena.h"
#include "base/text.h"
#include "image/dwarf.h"
#include "image/line_program.h"

enum { CONTENT_PATH = 1, CONTENT_DIRECTORY = 2 };

typedef struct Entry {
    const char *name;
    uint64_t directory;
    SourceFile *file; /* made when first needed */
} Entry;

typedef LIST(Entry) EntryList;

/* One line table. Its lists of names are read only if one of its rows is wanted. */
typedef struct Unit {
    Dwarf *dwarf;
    uint64_t offset;
    LineProgram program;
    bool has_names;
    EntryList directories, files;
} Unit;

typedef struct Reading {
    const ExtentList *wanted;
    size_t next_wanted; /* the first that ends after the latest row's start */
    LineTable table;
    Unit *unit;
    ProgramRow pending;
} Reading;

static void read_described_entries(Unit *unit, EntryList *entries) {
    uint8_t field_count = cursor_byte(&unit->program.names);
    Cursor description = unit->program.names;
    for (unsigned i = 0; i < 2u * field_count; i++) cursor_unsigned(&unit->program.names);
    uint64_t count = cursor_unsigned(&unit->program.names);
    for (uint64_t i = 0; i < count; i++) {
        Entry entry = {.name = ""};
        Cursor fields = description;
        const uint8_t *start = unit->program.names.at;
        for (unsigned j = 0; j < field_count; j++) {
            uint64_t content = cursor_unsigned(&fields), form = cursor_unsigned(&fields);
            DwarfValue value =
                dwarf_value(unit->dwarf, &unit->program.names, form, unit->program.offset_size);
            if (content == CONTENT_PATH && value.text) entry.name = value.text;
            if (content == CONTENT_DIRECTORY) entry.directory = value.number;
        }
        if (unit->program.names.at == start) return;
        *LIST_ADD(*entries) = entry;
    }
}

static void read_names(Unit *unit) {
    unit->has_names = true;
    if (unit->program.version >= 5) {
        read_described_entries(unit, &unit->directories);
        read_described_entries(unit, &unit->files);
        return;
    }
    *LIST_ADD(unit->directories) = (Entry){.name = dwarf_directory(unit->dwarf, unit->offset)};
    for (const char *name; *(name = cursor_text(&unit->program.names));)
        *LIST_ADD(unit->directories) = (Entry){.name = name};
    *LIST_ADD(unit->files) = (Entry){.name = ""};
    for (const char *name; *(name = cursor_text(&unit->program.names));) {
        *LIST_ADD(unit->files) =
            (Entry){.name = name, .directory = cursor_unsigned(&unit->program.names)};
        cursor_unsigned(&unit->program.names); /* time */
        cursor_unsigned(&unit->program.names); /* size */
    }
}

/* Each part is relative to the one before it, unless it is absolute. */
static SourceFile *file_of_parts(const char *const parts[3]) {
    static LIST(char) path;
    static Table known;
    path.count = 0;
    for (int i = 0; i < 3; i++) {
        if (parts[i][0] == '/') path.count = 0;
        if (parts[i][0] && path.count && path.items[path.count - 1] != '/') *LIST_ADD(path) = '/';
        for (const char *at = parts[i]; *at; at++) *LIST_ADD(path) = *at;
    }
    *LIST_ADD(path) = '\0';
    const char *text = text_intern(path.items);
    SourceFile *file = table_get(&known, (uintptr_t)text, 0);
    if (!file) {
        file = arena_take(&permanent, sizeof *file);
        file->path = text;
        table_put(&known, (uintptr_t)text, 0, file);
    }
    return file;
}

static SourceFile *file_numbered(Unit *unit, uint64_t number) {
    if (!unit->has_names) read_names(unit);
    if (number >= unit->files.count || !*unit->files.items[number].name) return NULL;
    Entry *entry = &unit->files.items[number];
    if (!entry->file) {
        const Entry *directories = unit->directories.items;
        bool has_own =
            directories && entry->directory && entry->directory < unit->directories.count;
        const char *const parts[] = {directories ? directories[0].name : "",
                                     has_own ? directories[entry->directory].name : "",
                                     entry->name};
        entry->file = file_of_parts(parts);
    }
    return entry->file;
}

static bool is_wanted(Reading *reading, uint64_t start, uint64_t end) {
    const ExtentList *wanted = reading->wanted;
    while (reading->next_wanted < wanted->count && wanted->items[reading->next_wanted].end <= start)
        reading->next_wanted++;
    return reading->next_wanted < wanted->count && wanted->items[reading->next_wanted].start < end;
}

static void add_row(void *data, const ProgramRow *next) {
    Reading *reading = data;
    ProgramRow row = reading->pending;
    reading->pending = *next;
    if (next->is_first) {
        size_t rank = LIST_RANK(*reading->wanted, next->address);
        reading->next_wanted = rank ? rank - 1 : 0;
        return;
    }
    if (next->address <= row.address || !row.line) return;
    if (!is_wanted(reading, row.address, next->address)) return;
    SourceFile *file = file_numbered(reading->unit, row.file);
    if (file)
        *LIST_ADD(reading->table) = (LineRow){row.address, (uint32_t)(next->address - row.address),
                                              (uint32_t)row.line, file};
}

LineTable lines_read(const ElfFile *elf, const ExtentList *wanted) {
    Dwarf dwarf = {.elf = elf};
    Reading reading = {.wanted = wanted};
    Cursor section = dwarf_section(&dwarf, DWARF_LINE);
    for (Cursor rest = section; cursor_left(rest);) {
        Unit unit = {.dwarf = &dwarf, .offset = (uint64_t)(rest.at - section.at)};
        reading.unit = &unit;
        if (line_program_take(&unit.program, &rest))
            line_program_run(&unit.program, add_row, &reading);
        LIST_RELEASE(unit.directories);
        LIST_RELEASE(unit.files);
    }
    dwarf_release(&dwarf);
    LIST_SORT(reading.table);
    return reading.table;
}

const LineRow *lines_find(const LineTable *table, uint64_t address) {
    size_t rank = LIST_RANK(*table, address);
    const LineRow *row = rank ? &table->items[rank - 1] : NULL;
    return row && address - row->start < row->size ? row : NULL;
}
