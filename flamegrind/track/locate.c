/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "track/locate.h"

#include "base/table.h"
#include "base/text.h"
#include "cpu/cpu.h"

void (*function_observer)(Function *function);
const char *(*generated_namer)(Address address, uint64_t *start);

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

static Object *object_for(const Mapping *mapping) {
    for (size_t i = 0; i < objects.count; i++) {
        Object *known = objects.items[i];
        if (!known->is_loaded && object_is_file(known, mapping->path, mapping->stamp)) return known;
    }
    return *LIST_ADD(objects) = object_open(mapping->path, mapping->stamp);
}

static Object *object_at(Address address) {
    for (size_t i = 0; i < objects.count; i++) {
        Object *object = objects.items[i];
        if (object->is_loaded && address >= object->start && address < object->end) return object;
    }
    Mapping mapping;
    if (host_mapping(address, &mapping)) {
        Object *object = object_for(&mapping);
        if (object_place(object, mapping.file_offset, address)) return object;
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
    const char *symbol = range ? range_symbol(range) : NULL;
    Function *function = function_new(object, address, range ? range->size : 0, symbol);
    function->is_stub = range_is_stub(range, code_at(address + object->bias));
    function->passes_through =
        function->is_stub || (symbol && text_starts(symbol, "_dl_runtime_resolve"));
    if (function_observer) function_observer(function);
    return function;
}

/* The function that a range was split off, or NULL if it is whole. */
static Function *whole_of(Object *object, const Range *part, Function *from, Approach approach) {
    if (approach == APPROACH_CALL || !range_is_part(part)) return NULL;
    /* Only the function itself jumps to a part, but it may go by an alias. */
    if (from && from->object == object && !from->passes_through && !from->loads_stack_pointer &&
        approach == APPROACH_JUMP)
        return from;
    const Range *whole = object_whole_of(object, part);
    return whole ? function_at(whole->start + object->bias, NULL, APPROACH_CALL) : NULL;
}

static const char *generated_name(const Object *object, uint64_t address, uint64_t *start) {
    return object == &generated && generated_namer ? generated_namer(address, start) : NULL;
}

/* NULL where the runtime has not named the code. It has no size, as the runtime may reuse its end.
 */
static Function *named_function(Object *object, uint64_t address) {
    static Table named;
    uint64_t start;
    const char *name = generated_name(object, address, &start);
    if (!name) return NULL;
    name = text_intern(name);
    Function *function = table_get(&named, (uintptr_t)name, start);
    if (function) return function;
    function = function_new(object, start, 0, name);
    table_put(&named, (uintptr_t)name, start, function);
    if (function_observer) function_observer(function);
    return function;
}

static Function *unbounded_function(Object *object, uint64_t address, Range *before, Function *from,
                                    Approach approach) {
    Function *function = table_get(&unbounded, (uintptr_t)object, address);
    if (function) return function;
    Range *here = before && before->start == address ? before : NULL;
    bool is_start = approach == APPROACH_CALL || (here && here->kind == RANGE_START);
    bool may_go_on = from && from->object == object && !from->passes_through &&
                     (approach == APPROACH_FALL || !from->size) &&
                     !(object == &generated && from->symbol);
    Function *named = named_function(object, address);
    if (named)
        function = named;
    else if (!is_start && may_go_on)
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
    const Range *range = object_range_before(function->object, function->address);
    return range && range->kind == RANGE_PLT_HEADER;
}

static Function *look_up(Address address, Function *from, Approach approach) {
    Object *object = object_at(address);
    address -= object->bias;
    Range *range = object_range_before(object, address);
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
    const Range *range = object_range_before(function->object, in_file);
    bool is_known =
        range && (in_file - range->start < range->size ||
                  (range->start == in_file && range->kind == RANGE_START && range->name));
    return is_known ? function_at(address, function, APPROACH_FALL) : function;
}

bool function_goes_on(Function *function, Address address) {
    if (address - function_start(function) < function->size) return true;
    uint64_t in_file = address - function->object->bias;
    const Range *range = object_range_before(function->object, in_file);
    if (range && in_file - range->start < range->size) return range->function == function;
    return function_at(address, function, APPROACH_FALL) == function;
}

/* Whether all that ran of a generated function is in the runtime's code that begins at `start`. */
static bool stays_within(const Function *function, uint64_t start) {
    int64_t ends[2] = {0, 0};
    for (size_t i = 0; i < function->slots.count; i++) {
        const Block *block = function->slots.items[i].block;
        if (block && block->offset < ends[0]) ends[0] = block->offset;
        if (block && block->offset > ends[1]) ends[1] = block->offset;
    }
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        uint64_t other, address = function->address + (uint64_t)ends[i];
        if (!generated_name(function->object, address, &other) || other != start) return false;
    }
    return true;
}

/* Valid until the next call. */
static const char *joined(const char *first, const char *second, const char *third) {
    static LIST(char) text;
    const char *const parts[] = {first, second, third};
    text.count = 0;
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        for (const char *at = parts[i]; *at; at++) *LIST_ADD(text) = *at;
    *LIST_ADD(text) = '\0';
    return text.items;
}

/* Some runtimes name their code only as they end, when its bounds can no longer be used. Others put
 * new code in the place of old; since an address keeps its function, that then stands for both. */
static const char *latest_symbol(const Function *function) {
    uint64_t start;
    const char *latest = generated_name(function->object, function->address, &start);
    if (!latest) return function->symbol;
    if (!function->symbol)
        return stays_within(function, start) ? latest
                                             : joined(latest, ", and code it jumps to", "");
    return text_equal(latest, function->symbol)
               ? latest
               : joined(function->symbol, ", replaced by ", latest);
}

const char *function_symbol(const Function *function) {
    const char *symbol = latest_symbol(function);
    if (symbol) return symbol;
    return object_name_address(function->object, function->address);
}

void function_will_run(const Function *function, int64_t offset, int64_t end) {
    object_want_lines(function->object, function->address + (uint64_t)offset,
                      function->address + (uint64_t)end);
}

const LineRow *function_line(const Function *function, int64_t offset) {
    return object_line(function->object, function->address + (uint64_t)offset);
}

bool objects_unmap(Address start, size_t size, bool by_file) {
    /* Generated code keeps its functions, by address, until a file takes its place. */
    bool held_code = by_file && start < generated.end && start + size > generated.start;
    for (size_t i = 0; i < objects.count; i++) {
        Object *object = objects.items[i];
        if (!object->is_loaded || start >= object->end || start + size <= object->start) continue;
        /* A program may copy part of its own code to huge pages, in place. */
        if (!by_file && (start > object->start || start + size < object->end)) continue;
        object_unload(object);
        held_code = true;
    }
    if (held_code) __builtin_memset(recent, 0, sizeof recent);
    return held_code;
}
