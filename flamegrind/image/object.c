/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "image/object.h"

#include "base/arena.h"
#include "base/table.h"
#include "base/text.h"

/* Lines are kept for each stretch of this many bytes in which something ran. */
enum { LINE_GRAIN = 512 };

static const ElfFile *file_with_lines(const Object *object) {
    return object->debug.bytes.at ? &object->debug : &object->elf;
}

Object *object_open(const char *path, FileStamp stamp) {
    Object *object = arena_take(&permanent, sizeof *object);
    object->path = text_intern(path);
    object->stamp = stamp;
    object->elf = elf_open(object->path);
    if (!elf_section(&object->elf, ".debug_line") || !elf_section(&object->elf, ".symtab"))
        object->debug = elf_open_debug(&object->elf, object->path);
    const ElfFile *described = file_with_lines(object);
    object->has_line_table =
        elf_section(described, ".debug_line") || elf_section(described, ".zdebug_line");
    Cursor id = elf_build_id(&object->elf);
    const uint8_t *copy = (uint8_t *)arena_text(&permanent, (const char *)id.at, cursor_left(id));
    object->build_id = (Cursor){copy, copy + cursor_left(id)};
    object->ranges = ranges_read(&object->elf, &object->debug);
    return object;
}

bool object_is_file(const Object *object, const char *path, FileStamp stamp) {
    const FileStamp *own = &object->stamp;
    return own->device == stamp.device && own->inode == stamp.inode && own->size == stamp.size &&
           own->modified == stamp.modified && own->modified_fraction == stamp.modified_fraction &&
           text_equal(object->path, path);
}

bool object_place(Object *object, uint64_t file_offset, Address address) {
    for (size_t i = 0; i < object->elf.segment_count; i++) {
        const Elf64_Phdr *segment = &object->elf.segments[i];
        uint64_t into = file_offset - segment->p_offset;
        if (segment->p_type != PT_LOAD || !(segment->p_flags & PF_X) || into >= segment->p_filesz)
            continue;
        object->bias = address - into - segment->p_vaddr;
        object->start = address - into;
        object->end = object->start + segment->p_filesz;
        return object->is_loaded = true;
    }
    return false;
}

Range *object_range_before(const Object *object, uint64_t address) {
    return ranges_before(&object->ranges, address);
}

static bool is_named(const char *symbol, const char *name, size_t length) {
    for (size_t i = 0; symbol && i < length; i++)
        if (symbol[i] != name[i]) return false;
    return symbol && !symbol[length];
}

bool range_is_part(const Range *range) {
    return range->name ? range_whole_name_length(range) != 0 : range->kind == RANGE_UNWIND_PART;
}

const Range *object_whole_of(const Object *object, const Range *part) {
    size_t length = range_whole_name_length(part);
    for (size_t i = 0; length && i < object->ranges.count; i++)
        if (is_named(object->ranges.items[i].name, part->name, length))
            return &object->ranges.items[i];
    return NULL;
}

const char *range_symbol(const Range *range) {
    return range->name ? arena_text(&permanent, range->name, text_span(range->name, '@')) : NULL;
}

const char *object_name_address(const Object *object, uint64_t address) {
    return function_name_in(object->path, address, NULL);
}

void object_want_lines(Object *object, uint64_t start, uint64_t end) {
    static Table seen;
    if (!object->has_line_table) return;
    for (uint64_t grain = start / LINE_GRAIN; grain <= (end - 1) / LINE_GRAIN; grain++) {
        if (table_get(&seen, (uintptr_t)object, grain)) continue;
        table_put(&seen, (uintptr_t)object, grain, object);
        *LIST_ADD(object->code_run) = (Extent){grain * LINE_GRAIN, (grain + 1) * LINE_GRAIN};
        object->has_new_code = true;
    }
}

static void update_lines(Object *object) {
    if (!object->has_new_code || !object->is_loaded) return;
    object->has_new_code = false;
    LIST_SORT(object->code_run);
    LIST_RELEASE(object->lines);
    object->lines = lines_read(file_with_lines(object), &object->code_run);
}

bool object_has_lines(Object *object) {
    update_lines(object);
    return object->lines.count != 0;
}

const LineRow *object_line(Object *object, uint64_t address) {
    update_lines(object);
    return lines_find(&object->lines, address);
}

void object_unload(Object *object) {
    update_lines(object);
    object->is_loaded = false;
}
