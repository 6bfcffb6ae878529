/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "model/build.h"

#include "util/path.h"

#include <inttypes.h>
#include <string.h>

static Id string_id(Profile *profile, const char *text) {
    return string_intern(&profile->strings, text, strlen(text));
}

const char *add_string(Profile *profile, const char *text) {
    Id id = string_id(profile, text);
    return profile->strings.strings.at[id];
}

/* A key made of several fields, as the id of their text. */
static Id take_key(Profile *profile, char *fields) {
    Id key = string_id(profile, fields);
    free(fields);
    return key;
}

Id add_file(Profile *profile, const char *path) {
    Id key = take_key(profile, path_normalised(*path ? path : "???"));
    Id fresh = profile->files.count, id = map_intern(&profile->index.files, key, fresh);
    if (id == fresh) array_push(&profile->files, (File){.path = profile->strings.strings.at[key]});
    return id;
}

Id add_line(Profile *profile, Id file, uint32_t number) {
    if (file == UNKNOWN_FILE) number = 0;
    Id fresh = profile->lines.count;
    Id id = map_intern(&profile->index.lines, key_pair(file, number), fresh);
    if (id == fresh) array_push(&profile->lines, (Line){file, number});
    return id;
}

/* Closures of one function share a name, and only their lines tell them apart. */
static bool is_closure(const char *name) {
    return strstr(name, "{{closure}}") || strstr(name, "{lambda}");
}

Id add_function(Profile *profile, Function function) {
    Map *names = &profile->index.names;
    Id name = string_id(profile, function.name);
    Id owner = function.kind == FUNCTION_CODE ? function.object : NONE - function.kind;
    Id named = map_intern(names, key_pair(name, owner), names->count);
    function.name = profile->strings.strings.at[name];
    function.somewhere = add_line(profile, profile->lines.at[function.line].file, 0);
    Id where = function.bare || is_closure(function.name) ? function.line : function.somewhere;
    Id fresh = profile->functions.count;
    Id id = map_intern(&profile->index.functions, key_pair(named, where), fresh);
    if (id == fresh) array_push(&profile->functions, function);
    return id;
}

void add_alias(Profile *profile, Id function, const char *name) {
    const char **aliases = &profile->functions.at[function].aliases;
    size_t length = strcspn(name, "\n");
    for (const char *at = *aliases; at && *at; at = strchr(at, '\n') + 1)
        if (strncmp(at, name, length) == 0 && at[length] == '\n') return;
    *aliases =
        arena_format(&profile->arena, "%s%.*s\n", *aliases ? *aliases : "", (int)length, name);
}

Id add_frame(Profile *profile, Id function, Id line, Id inlined_into) {
    Map *positions = &profile->index.positions;
    Id position = map_intern(positions, key_pair(function, line), positions->count);
    Id fresh = profile->frames.count;
    Id id = map_intern(&profile->index.frames, key_pair(position, inlined_into), fresh);
    uint32_t depth = inlined_into == NONE ? 0 : profile->frames.at[inlined_into].depth + 1;
    if (id == fresh) array_push(&profile->frames, (Frame){function, line, inlined_into, depth});
    return id;
}

Id add_object(Profile *profile, Object object) {
    Id key = take_key(profile, *object.build_id
                                   ? format_string("%s %s", object.build_id, object.path)
                                   : format_string("%" PRIu64 " %" PRId64 " %s", object.size,
                                                   object.modified, object.path));
    Id fresh = profile->objects.count, id = map_intern(&profile->index.objects, key, fresh);
    object.path = add_string(profile, object.path);
    object.build_id = add_string(profile, object.build_id);
    if (id == fresh) array_push(&profile->objects, object);
    return id;
}

Id add_event(Profile *profile, const char *name, const char *unit) {
    Id known = find_event(profile, name);
    if (known != NONE) return known;
    Event event = event_described(add_string(profile, name), add_string(profile, unit));
    array_push(&profile->events, event);
    return profile->events.count - 1;
}

static Id first_same_code(Profile *profile, const Code *code, Id id) {
    if (code->object == NONE) return id;
    for (uint64_t key = code->address ^ key_pair(code->object, 0);; key += 1ULL << 48) {
        Id first = map_intern(&profile->index.codes, key, id);
        if (first == id) return id;
        const Code *other = &profile->codes.at[first];
        if (other->object == code->object && other->address == code->address) return first;
    }
}

Id add_code(Profile *profile, const char *symbol, Id object, uint64_t address, FunctionKind kind) {
    Id id = profile->codes.count;
    Code code = {.symbol = add_string(profile, symbol),
                 .address = address,
                 .object = object,
                 .function = NONE,
                 .frame = NONE,
                 .input = profile->inputs.count - 1,
                 .kind = kind,
                 .number = NONE};
    code.same = first_same_code(profile, &code, id);
    array_push(&profile->codes, code);
    return id;
}

void set_code_function(Profile *profile, Id code, Id function) {
    profile->codes.at[code].function = function;
    profile->codes.at[code].frame = add_frame(profile, function, UNKNOWN_LINE, NONE);
}

Id add_twin(Profile *profile, Id code, Id function) {
    Code twin = profile->codes.at[code];
    twin.place_count = 0;
    array_push(&profile->codes, twin);
    set_code_function(profile, profile->codes.count - 1, function);
    return profile->codes.count - 1;
}

Id add_pseudo_code(Profile *profile, const char *name, FunctionKind kind) {
    Id code = add_code(profile, name, NONE, 0, kind);
    Function function = {.name = name, .object = NONE, .kind = kind};
    set_code_function(profile, code, add_function(profile, function));
    return code;
}

static uint64_t offset_key(Id code, int64_t offset) {
    return key_pair(code, offset == NO_OFFSET ? 1U << 31 : (uint32_t)offset);
}

Id add_site(Profile *profile, Id code, int64_t offset) {
    Id fresh = profile->sites.count;
    Id id = map_intern(&profile->index.sites, offset_key(code, offset), fresh);
    if (id == fresh) array_push(&profile->sites, (Site){offset, code, NONE});
    return id;
}

Id add_point(Profile *profile, Id code, int64_t offset) {
    Id fresh = profile->blocks.count;
    Id id = map_intern(&profile->index.points, offset_key(code, offset), fresh);
    Block point = {.offset = offset, .lengths = "", .code = code, .weight = 1, .end = BLOCK_POINT};
    if (id == fresh) array_push(&profile->blocks, point);
    return id;
}

Id add_thread(Profile *profile, const char *process, Thread thread) {
    Id key = take_key(
        profile, format_string("%" PRIu64 " %" PRIu64 " %s", thread.pid, thread.number, process));
    Id fresh = profile->threads.count, id = map_intern(&profile->index.threads, key, fresh);
    if (id == fresh) {
        thread.name = add_string(profile, thread.name);
        thread.command = add_string(profile, process);
        thread.code = add_code(profile, "", NONE, 0, FUNCTION_THREAD);
        array_push(&profile->threads, thread);
    }
    Thread *known = &profile->threads.at[id];
    if (*thread.name) known->name = add_string(profile, thread.name);
    if (thread.merged > known->merged) known->merged = thread.merged;
    return id;
}

Id add_region(Profile *profile, Region region) {
    Id fresh = profile->regions.count;
    Id id = map_intern(&profile->index.regions, string_id(profile, region.name), fresh);
    if (id == fresh) {
        region.name = add_string(profile, region.name);
        region.code = add_pseudo_code(profile, region.name, FUNCTION_REGION);
        array_push(&profile->regions, region);
        return id;
    }
    Region *sum = &profile->regions.at[id];
    if (region.count && (!sum->count || region.least < sum->least)) sum->least = region.least;
    if (region.most > sum->most) sum->most = region.most;
    sum->count += region.count;
    sum->total += region.total;
    sum->wall_us += region.wall_us;
    return id;
}

static void begin_stacks_through(Tallies *costs, size_t stack) {
    while (costs->first.count <= stack) array_push(&costs->first, (Id)costs->tallies.count);
}

void add_tally(Event *event, Id stack, Tally tally) {
    if (stack + 1 < event->costs.first.count) {
        array_push(&event->loose, (LooseTally){stack, tally});
        return;
    }
    begin_stacks_through(&event->costs, stack);
    array_push(&event->costs.tallies, tally);
}

/* Moves each stack's tallies up, last stack first, to make room for its loose ones. */
static void merge_loose(Event *event, size_t stack_count) {
    Tallies *costs = &event->costs;
    Id *room = allocate(stack_count, sizeof *room);
    array_each(loose, &event->loose) room[loose->stack]++;
    size_t end = costs->tallies.count += event->loose.count;
    array_reserve(&costs->tallies, end);
    for (size_t stack = stack_count; stack--;) {
        size_t from = costs->first.at[stack], count = costs->first.at[stack + 1] - from;
        costs->first.at[stack + 1] = end;
        end -= count + room[stack];
        memmove(costs->tallies.at + end, costs->tallies.at + from, count * sizeof(Tally));
        room[stack] = end + count;
    }
    array_each(loose, &event->loose) costs->tallies.at[room[loose->stack]++] = loose->tally;
    array_free(&event->loose);
    free(room);
}

void finish_tallies(Profile *profile) {
    array_each(event, &profile->events) {
        array_reserve(&event->costs.tallies, 1);
        begin_stacks_through(&event->costs, profile->stacks.count);
        if (event->loose.count) merge_loose(event, profile->stacks.count);
    }
}
