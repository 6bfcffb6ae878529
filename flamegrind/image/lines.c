/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "image/lines.h"

#include "base/arena.h"
#include "base/text.h"
#include "image/dwarf.h"

enum { CONTENT_PATH = 1, CONTENT_DIRECTORY = 2 };
enum { OP_EXTENDED, OP_COPY, OP_ADVANCE_PC, OP_ADVANCE_LINE, OP_SET_FILE };
enum { OP_CONST_ADD_PC = 8, OP_FIXED_ADVANCE_PC };
enum { EXTENDED_END_SEQUENCE = 1, EXTENDED_SET_ADDRESS };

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
    unsigned version, offset_size;
    uint8_t instruction_size, line_range, opcode_base;
    int8_t line_base;
    Cursor operand_counts, names, program;
    bool has_names;
    EntryList directories, files;
} Unit;

typedef struct Row {
    uint64_t address, file, line;
} Row;

typedef struct Reading {
    const ExtentList *wanted;
    size_t next_wanted; /* the first that ends after the latest row's start */
    LineTable table;
    Row pending;
    bool in_sequence, is_discarded;
} Reading;

static void read_described_entries(Unit *unit, EntryList *entries) {
    uint8_t field_count = cursor_byte(&unit->names);
    Cursor description = unit->names;
    for (unsigned i = 0; i < 2u * field_count; i++) cursor_unsigned(&unit->names);
    uint64_t count = cursor_unsigned(&unit->names);
    for (uint64_t i = 0; i < count; i++) {
        Entry entry = {.name = ""};
        Cursor fields = description;
        const uint8_t *start = unit->names.at;
        for (unsigned j = 0; j < field_count; j++) {
            uint64_t content = cursor_unsigned(&fields), form = cursor_unsigned(&fields);
            DwarfValue value = dwarf_value(unit->dwarf, &unit->names, form, unit->offset_size);
            if (content == CONTENT_PATH && value.text) entry.name = value.text;
            if (content == CONTENT_DIRECTORY) entry.directory = value.number;
        }
        if (unit->names.at == start) return;
        *LIST_ADD(*entries) = entry;
    }
}

static void read_names(Unit *unit) {
    unit->has_names = true;
    if (unit->version >= 5) {
        read_described_entries(unit, &unit->directories);
        read_described_entries(unit, &unit->files);
        return;
    }
    *LIST_ADD(unit->directories) = (Entry){.name = dwarf_directory(unit->dwarf, unit->offset)};
    for (const char *name; *(name = cursor_text(&unit->names));)
        *LIST_ADD(unit->directories) = (Entry){.name = name};
    *LIST_ADD(unit->files) = (Entry){.name = ""};
    for (const char *name; *(name = cursor_text(&unit->names));) {
        *LIST_ADD(unit->files) = (Entry){.name = name, .directory = cursor_unsigned(&unit->names)};
        cursor_unsigned(&unit->names); /* time */
        cursor_unsigned(&unit->names); /* size */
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

/* A row holds up to the next one's address, so of several at one address the last wins. */
static void add_row(Reading *reading, Unit *unit, Row next) {
    Row row = reading->pending;
    reading->pending = next;
    if (!reading->in_sequence) {
        size_t rank = LIST_RANK(*reading->wanted, next.address);
        reading->next_wanted = rank ? rank - 1 : 0;
        reading->is_discarded = next.address == 0; /* where linkers put what they dropped */
        reading->in_sequence = true;
        return;
    }
    if (next.address <= row.address || reading->is_discarded || !row.line) return;
    if (!is_wanted(reading, row.address, next.address)) return;
    SourceFile *file = file_numbered(unit, row.file);
    if (file)
        *LIST_ADD(reading->table) = (LineRow){row.address, (uint32_t)(next.address - row.address),
                                              (uint32_t)row.line, file};
}

static void run_extended(Reading *reading, Unit *unit, Row *row) {
    Cursor operation = cursor_take(&unit->program, cursor_unsigned(&unit->program));
    uint8_t opcode = cursor_byte(&operation);
    if (opcode == EXTENDED_SET_ADDRESS) row->address = cursor_number(&operation, 8);
    if (opcode != EXTENDED_END_SEQUENCE) return;
    add_row(reading, unit, *row);
    reading->in_sequence = false;
    *row = (Row){.file = 1, .line = 1};
}

static void run_program(Reading *reading, Unit *unit) {
    Cursor *program = &unit->program;
    Row row = {.file = 1, .line = 1};
    reading->in_sequence = false;
    while (cursor_left(*program)) {
        uint8_t opcode = cursor_byte(program);
        if (opcode >= unit->opcode_base) {
            unsigned special = opcode - unit->opcode_base;
            row.address += (uint64_t)(special / unit->line_range) * unit->instruction_size;
            row.line += (uint64_t)(unit->line_base + (int)(special % unit->line_range));
            add_row(reading, unit, row);
            continue;
        }
        switch (opcode) {
        case OP_EXTENDED:
            run_extended(reading, unit, &row);
            break;
        case OP_COPY:
            add_row(reading, unit, row);
            break;
        case OP_ADVANCE_PC:
            row.address += cursor_unsigned(program) * unit->instruction_size;
            break;
        case OP_ADVANCE_LINE:
            row.line += cursor_varying(program, true);
            break;
        case OP_SET_FILE:
            row.file = cursor_unsigned(program);
            break;
        case OP_FIXED_ADVANCE_PC:
            row.address += cursor_number(program, 2);
            break;
        case OP_CONST_ADD_PC:
            row.address += (255ul - unit->opcode_base) / unit->line_range * unit->instruction_size;
            break;
        default:
            for (unsigned i = unit->operand_counts.at[opcode - 1]; i > 0; i--)
                cursor_unsigned(program);
        }
    }
}

static bool read_header(Unit *unit, Cursor bytes) {
    unit->version = (unsigned)cursor_number(&bytes, 2);
    if (unit->version >= 5) cursor_take(&bytes, 2); /* sizes of an address and a segment */
    Cursor header = cursor_take(&bytes, cursor_number(&bytes, unit->offset_size));
    unit->program = bytes;
    unit->instruction_size = cursor_byte(&header);
    if (unit->version >= 4) cursor_byte(&header); /* operations per instruction */
    cursor_byte(&header);                         /* whether rows start as statements */
    unit->line_base = (int8_t)cursor_byte(&header);
    unit->line_range = cursor_byte(&header);
    unit->opcode_base = cursor_byte(&header);
    unit->operand_counts = cursor_take(&header, unit->opcode_base - 1u);
    unit->names = header;
    return unit->version >= 2 && unit->version <= 5 && unit->line_range && unit->operand_counts.at;
}

LineTable lines_read(const ElfFile *elf, const ExtentList *wanted) {
    Dwarf dwarf = {.elf = elf};
    Reading reading = {.wanted = wanted};
    Cursor section = dwarf_section(&dwarf, DWARF_LINE);
    for (Cursor rest = section; cursor_left(rest);) {
        Unit unit = {.dwarf = &dwarf, .offset = (uint64_t)(rest.at - section.at)};
        Cursor bytes = cursor_unit(&rest, &unit.offset_size);
        if (read_header(&unit, bytes)) run_program(&reading, &unit);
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
