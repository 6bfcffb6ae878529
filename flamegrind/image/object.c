/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "image/object.h"

#include "base/arena.h"
#include "base/table.h"
#include "base/text.h"
#include "image/cpu.h"

/* Lines are kept for each stretch of this many bytes in which something ran. */
enum { LINE_GRAIN = 512 };

void (*function_observer)(Function *function);

static LIST(Object *) objects;
/* All code that no ELF file accounts for. Its extent covers what has been seen of it. */
static Object generated = {.path = "[generated]", .is_loaded = true, .start = UINTPTR_MAX};
/* The function of each address that control reached outside every range. */
static Table unbounded;

typedef struct Recent {
    Address address;
    Function *function;
} Recent;

static Recent recent[4096];

static const ElfFile *file_with_lines(const Object *object) {
    return object->debug.bytes.at ? &object->debug : &object->elf;
}

static Object *object_for(const Mapping *mapping) {
    for (size_t i = 0; i < objects.count; i++) {
        Object *known = objects.items[i];
        const FileStamp *one = &known->stamp, *other = &mapping->stamp;
        if (!known->is_loaded && one->device == other->device && one->inode == other->inode &&
            one->size == other->size && one->modified == other->modified &&
            one->modified_fraction == other->modified_fraction &&
            text_equal(known->path, mapping->path))
            return known;
    }
    Object *object = *LIST_ADD(objects) = arena_take(&permanent, sizeof *object);
    object->path = text_intern(mapping->path);
    object->stamp = mapping->stamp;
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

/* Finds where the file was put, from the segment that holds the address. */
static bool place(Object *object, const Mapping *mapping, Address address) {
    for (size_t i = 0; i < object->elf.segment_count; i++) {
        const Elf64_Phdr *segment = &object->elf.segments[i];
        uint64_t into = mapping->file_offset - segment->p_offset;
        if (segment->p_type != PT_LOAD || !(segment->p_flags & PF_X) || into >= segment->p_filesz)
            continue;
        object->bias = address - into - segment->p_vaddr;
        object->start = address - into;
        object->end = object->start + segment->p_filesz;
        return object->is_loaded = true;
    }
    return false;
}

static Object *object_at(Address address) {
    for (size_t i = 0; i < objects.count; i++) {
        Object *object = objects.items[i];
        if (object->is_loaded && address >= object->start && address < object->end) return object;
    }
    Mapping mapping;
    if (host_mapping(address, &mapping)) {
        Object *object = object_for(&mapping);
        if (place(object, &mapping, address)) return object;
    }
    if (address < generated.start) generated.start = address;
    if (address >= generated.end) generated.end = address + 1;
    return &generated;
}

Cursor code_at(Address address) {
    for (size_t size = 2 * (size_t)CPU_LONGEST_PATTERN; size; size /= 2) {
        const uint8_t *bytes = host_peek(address, size);
        if (bytes) return (Cursor){bytes, bytes + size};
    }
    return (Cursor){0};
}

static Function *discover(Object *object, uint64_t address, const Range *range) {
    const char *symbol = NULL;
    if (range && range->name)
        symbol = arena_text(&permanent, range->name, text_span(range->name, '@'));
    Function *function = function_new(object, address, range ? range->size : 0, symbol);
    function->is_stub = (range && range->kind <= RANGE_PLT_HEADER) ||
                        cpu_is_retpoline_thunk(code_at(address + object->bias));
    function->passes_through =
        function->is_stub || (symbol && text_starts(symbol, "_dl_runtime_resolve"));
    if (function_observer) function_observer(function);
    return function;
}

/* The length of `f` in a name such as `f.cold`, or 0. Clang's `f.cold.1` is called, not jumped to.
 */
static size_t whole_name_length(const char *name) {
    const char *suffix = text_find(name, ".cold");
    if (!suffix) suffix = text_find(name, ".__part.");
    return suffix ? (size_t)(suffix - name) : 0;
}

static bool is_named(const char *symbol, const char *name, size_t length) {
    for (size_t i = 0; symbol && i < length; i++)
        if (symbol[i] != name[i]) return false;
    return symbol && !symbol[length];
}

/* The function that a range was split off, or NULL if it is whole. */
static Function *whole_of(Object *object, const Range *part, Function *from, Approach approach) {
    size_t length = part->name ? whole_name_length(part->name) : 0;
    if (approach == APPROACH_CALL || (!length && (part->name || part->kind != RANGE_UNWIND_PART)))
        return NULL;
    /* Only the function itself jumps to a part, but it may go by an alias. */
    if (from && from->object == object && !from->passes_through && !from->loads_stack_pointer &&
        approach == APPROACH_JUMP)
        return from;
    for (size_t i = 0; length && i < object->ranges.count; i++)
        if (is_named(object->ranges.items[i].name, part->name, length))
            return function_at(object->ranges.items[i].start + object->bias, NULL, APPROACH_CALL);
    return NULL;
}

static Range *range_before(const Object *object, uint64_t address) {
    size_t rank = LIST_RANK(object->ranges, address);
    return rank ? &object->ranges.items[rank - 1] : NULL;
}

static Function *unbounded_function(Object *object, uint64_t address, Range *before, Function *from,
                                    Approach approach) {
    Function *function = table_get(&unbounded, (uintptr_t)object, address);
    if (function) return function;
    Range *here = before && before->start == address ? before : NULL;
    bool is_start = approach == APPROACH_CALL || (here && here->kind == RANGE_START);
    bool may_go_on = from && from->object == object && !from->passes_through &&
                     (approach == APPROACH_FALL || !from->size);
    if (!is_start && may_go_on)
        function = from;
    else if (!is_start && !here && before && before->kind == RANGE_START)
        function = function_at(before->start + object->bias, NULL, APPROACH_CALL);
    else
        function = discover(object, address, here);
    table_put(&unbounded, (uintptr_t)object, address, function);
    return function;
}

static bool is_plt_header(const Function *function) {
    if (!function || !function->is_stub) return false;
    const Range *range = range_before(function->object, function->address);
    return range && range->kind == RANGE_PLT_HEADER;
}

static Function *look_up(Address address, Function *from, Approach approach) {
    Object *object = object_at(address);
    address -= object->bias;
    Range *range = range_before(object, address);
    if (!range || address - range->start >= range->size)
        return unbounded_function(object, address, range, from, approach);

    if (!range->function) range->function = whole_of(object, range, from, approach);
    if (!range->function) range->function = discover(object, range->start, range);
    return range->function;
}

Function *function_at(Address address, Function *from, Approach approach) {
    if (from && address - function_start(from) < from->size && from->object->is_loaded) return from;
    Recent *entry = &recent[hash_mix(0, address) % COUNT_OF(recent)];
    if (entry->address != address || !entry->function)
        *entry = (Recent){address, look_up(address, from, approach)};
    /* The lazy resolver may have no symbol, but only a PLT's header jumps to it. */
    if (is_plt_header(from)) entry->function->passes_through = true;
    return entry->function;
}

Function *function_after(Function *function, Address address) {
    if (address - function_start(function) < function->size || function->object == &generated)
        return function;
    uint64_t in_file = address - function->object->bias;
    const Range *range = range_before(function->object, in_file);
    bool is_known =
        range && (in_file - range->start < range->size ||
                  (range->start == in_file && range->kind == RANGE_START && range->name));
    return is_known ? function_at(address, function, APPROACH_FALL) : function;
}

bool function_goes_on(Function *function, Address address) {
    if (address - function_start(function) < function->size) return true;
    uint64_t in_file = address - function->object->bias;
    const Range *range = range_before(function->object, in_file);
    if (range && in_file - range->start < range->size) return range->function == function;
    return function_at(address, function, APPROACH_FALL) == function;
}

const char *function_symbol(const Function *function) {
    static LIST(char) name;
    if (function->symbol) return function->symbol;
    name.count = 0;
    for (const char *at = function->object->path; *at; at++) {
        *LIST_ADD(name) = *at;
        if (*at == '/') name.count = 0;
    }
    for (const char *at = "+0x"; *at; at++) *LIST_ADD(name) = *at;
    for (int shift = (63 - __builtin_clzll(function->address | 1)) / 4 * 4; shift >= 0; shift -= 4)
        *LIST_ADD(name) = hex_digit(function->address >> shift);
    *LIST_ADD(name) = '\0';
    return name.items;
}

void function_will_run(const Function *function, int64_t offset, int64_t end) {
    static Table seen;
    Object *object = function->object;
    if (!object->has_line_table) return;
    uint64_t last = (function->address + (uint64_t)end - 1) / LINE_GRAIN;
    for (uint64_t grain = (function->address + (uint64_t)offset) / LINE_GRAIN; grain <= last;
         grain++) {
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

const LineRow *function_line(const Function *function, int64_t offset) {
    update_lines(function->object);
    return lines_find(&function->object->lines, function->address + (uint64_t)offset);
}

bool objects_unmap(Address start, size_t size, bool by_file) {
    /* Generated code keeps its functions, by address, until a file takes its place. */
    bool held_code = by_file && start < generated.end && start + size > generated.start;
    for (size_t i = 0; i < objects.count; i++) {
        Object *object = objects.items[i];
        if (!object->is_loaded || start >= object->end || start + size <= object->start) continue;
        /* A program may copy part of its own code to huge pages, in place. */
        if (!by_file && (start > object->start || start + size < object->end)) continue;
        /* Once it is unloaded, the file may be rewritten. */
        update_lines(object);
        object->is_loaded = false;
        held_code = true;
    }
    if (held_code) __builtin_memset(recent, 0, sizeof recent);
    return held_code;
}
