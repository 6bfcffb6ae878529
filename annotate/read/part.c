/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "read/part.h"

#include "model/build.h"
#include "read/prices.h"

#include <inttypes.h>

enum { FORMAT_VERSION = 1 };

typedef struct {
    Id code;
    Id first_block, block_count; /* its counters */
} Listed;

/* The part's own numbering, mapped to the model's. */
typedef struct {
    Profile *profile;
    Cursor *cursor;
    Part part;
    PartEvents events;
    PartPrices prices;
    Ids objects, files, regions;
    Ids weights; /* of the part's blocks, packed for the inner loop */
    Ids depths;  /* of its contexts */
    ARRAY(Listed) functions;
    Map tracks;
    uint64_t origin_us;
    Id first_stack, first_block, gap;
    bool sampled, has_totals;
    Cost stated_total;
} Reader;

static Id take_stack(Reader *reader) {
    return reader->first_stack + cursor_index(reader->cursor, reader->depths.count, "context");
}

static Id take_region(Reader *reader) {
    return reader->regions.at[cursor_index(reader->cursor, reader->regions.count, "region")];
}

static int64_t take_offset(Reader *reader) {
    int64_t offset = cursor_offset(reader->cursor);
    if (offset == NO_OFFSET) cursor_expected(reader->cursor, "an offset");
    return offset;
}

static Id take_site(Reader *reader, Id stack) {
    Profile *profile = reader->profile;
    return add_site(profile, profile->stacks.at[stack].code, cursor_offset(reader->cursor));
}

static const char *take_text(Reader *reader) {
    return add_string(reader->profile, cursor_text(reader->cursor));
}

static void take_numbers(Reader *reader, uint64_t *const *numbers) {
    for (; *numbers; numbers++) **numbers = cursor_number(reader->cursor);
}

#define TAKE_NUMBERS(reader, ...) take_numbers(reader, (uint64_t *const[]){__VA_ARGS__, NULL})

/* The run */

static void event_record(Reader *reader) {
    const char *name = cursor_word(reader->cursor, "a name");
    const char *unit = cursor_word(reader->cursor, "a unit");
    part_events_add(&reader->events, reader->profile, reader->cursor, name, unit);
}

static void sampled_record(Reader *reader) {
    reader->sampled = reader->profile->sampled = true;
    reader->profile->samples += cursor_number(reader->cursor);
    reader->profile->cut_samples += cursor_number(reader->cursor);
    Profile *profile = reader->profile;
    uint64_t frequency = cursor_number(reader->cursor);
    if (!profile->least_frequency || frequency < profile->least_frequency)
        profile->least_frequency = frequency;
    if (frequency > profile->frequency) profile->frequency = frequency;
}

static size_t take_event(Reader *reader) {
    uint64_t event = cursor_number(reader->cursor);
    if (event >= reader->events.count)
        cursor_fail(reader->cursor, "there is no event %" PRIu64 "; the file is damaged", event);
    return event;
}

static void samples_record(Reader *reader) {
    Event *event = &reader->profile->events.at[reader->events.ids[take_event(reader)]];
    event->samples += cursor_number(reader->cursor);
    event->cut_samples += cursor_number(reader->cursor);
}

static void time_record(Reader *reader) {
    TAKE_NUMBERS(reader, &reader->part.wall_us, &reader->part.cpu_us);
}

static void note_record(Reader *reader) {
    Note note = {.part = reader->profile->parts.count};
    note.kind = add_string(reader->profile, cursor_word(reader->cursor, "a kind"));
    note.text = take_text(reader);
    array_push(&reader->profile->notes, note);
}

static void region_record(Reader *reader) {
    Region region = {0};
    TAKE_NUMBERS(reader, &region.count, &region.total, &region.least, &region.most,
                 &region.wall_us);
    region.name = cursor_text(reader->cursor);
    array_push(&reader->regions, add_region(reader->profile, region));
}

/* Code */

Id read_object(Profile *profile, Cursor *cursor) {
    Object object = {.build_id = cursor_word(cursor, "a build id")};
    if (strcmp(object.build_id, "-") == 0) object.build_id = "";
    object.size = cursor_number(cursor);
    bool before_1970 = cursor_take(cursor, "-");
    uint64_t seconds = cursor_number(cursor);
    object.modified = (int64_t)(before_1970 ? -seconds : seconds);
    object.path = cursor_text(cursor);
    return add_object(profile, object);
}

static void object_record(Reader *reader) {
    array_push(&reader->objects, read_object(reader->profile, reader->cursor));
}

static void file_record(Reader *reader) {
    array_push(&reader->files, add_file(reader->profile, cursor_text(reader->cursor)));
}

static void function_record(Reader *reader) {
    Cursor *cursor = reader->cursor;
    Profile *profile = reader->profile;
    Id object = reader->objects.at[cursor_index(cursor, reader->objects.count, "object")];
    uint64_t address = cursor_hex(cursor);
    FunctionKind kind = *cursor_word(cursor, "a kind") == 's' ? FUNCTION_STUB : FUNCTION_CODE;
    Id code = add_code(profile, cursor_text(cursor), object, address, kind);
    profile->codes.at[code].first_place = profile->places.count;
    array_push(&reader->functions, (Listed){code, profile->blocks.count, 0});
}

static Listed *current_function(Reader *reader) {
    if (!reader->functions.count)
        cursor_fail(reader->cursor, "the record precedes every function; the file is damaged");
    return &array_last(&reader->functions);
}

static void lines_record(Reader *reader) {
    Cursor *cursor = reader->cursor;
    Code *code = &reader->profile->codes.at[current_function(reader)->code];
    for (; cursor_more(cursor); code->place_count++) {
        int64_t offset = take_offset(reader);
        Id file = UNKNOWN_FILE;
        if (!cursor_take(cursor, "0 "))
            file = reader->files.at[cursor_index(cursor, reader->files.count, "file")];
        Id line = add_line(reader->profile, file, cursor_line_number(cursor));
        array_push(&reader->profile->places, (Place){offset, line});
    }
}

static void add_counter(Reader *reader, Block block) {
    Listed *function = current_function(reader);
    if (function->first_block + function->block_count++ != reader->profile->blocks.count)
        cursor_fail(reader->cursor, "the block is apart from its function; the file is damaged");
    block.code = function->code;
    array_push(&reader->profile->blocks, block);
    while (reader->first_block + reader->weights.count < reader->profile->blocks.count)
        array_push(&reader->weights, block.weight);
}

static void block_record(Reader *reader) {
    Cursor *cursor = reader->cursor;
    Block block = {.offset = take_offset(reader)};
    char *lengths = cursor_word(cursor, "instruction sizes");
    for (char *size = lengths; *size; size++, block.weight++) {
        if (!(*size >= '1' && *size <= '9') && !(*size >= 'a' && *size <= 'z'))
            cursor_fail(cursor, "\"%c\" is no instruction size; the file is damaged", *size);
        *size = (char)(*size <= '9' ? *size - '0' : *size - 'a' + 10);
    }
    block.lengths = arena_copy(&reader->profile->arena, lengths, block.weight);
    block.end = *cursor_word(cursor, "the block's end");
    if (!strchr("fjcikrs", block.end)) block.end = 'x';
    block.target = cursor_more(cursor) ? cursor_offset(cursor) : NO_OFFSET;
    add_counter(reader, block);
}

static void edge_record(Reader *reader) {
    Block edge = {.offset = take_offset(reader), .lengths = "", .end = BLOCK_EDGE};
    edge.target = take_offset(reader);
    add_counter(reader, edge);
}

static void spin_record(Reader *reader) {
    if (!current_function(reader)->block_count)
        cursor_fail(reader->cursor, "the record precedes its block; the file is damaged");
    array_last(&reader->profile->blocks).spins = true;
}

/* Contexts */

static Id take_parent(Reader *reader) {
    size_t count = reader->depths.count;
    return reader->first_stack + count - 1 -
           cursor_index(reader->cursor, count, "parent at distance");
}

static void push_stack(Reader *reader, Stack stack) {
    Id depth = stack.parent == NONE ? 0 : reader->depths.at[stack.parent - reader->first_stack] + 1;
    if (depth > LIMIT_STACK_DEPTH)
        cursor_fail(reader->cursor, "a stack passes the limit of %d frames", LIMIT_STACK_DEPTH);
    array_push(&reader->depths, depth);
    array_push(&reader->profile->stacks, stack);
}

static Id thread_numbered(Reader *reader, Thread thread) {
    thread.pid = reader->part.pid;
    Id id = add_thread(reader->profile, reader->part.command, thread);
    map_intern(&reader->tracks, thread.number, id);
    return id;
}

static void thread_record(Reader *reader) {
    Thread thread = {0};
    TAKE_NUMBERS(reader, &thread.number, &thread.merged);
    thread.name = cursor_text(reader->cursor);
    Id id = thread_numbered(reader, thread);
    push_stack(reader,
               (Stack){NONE, NONE, reader->profile->threads.at[id].code, ENTERED_UNKNOWN, 0});
}

/* The hottest loop of reading: most of a large file is these counts. */
static void take_counts(Reader *reader, const Listed *function) {
    Cursor *cursor = reader->cursor;
    if (!cursor_more(cursor)) return;
    if (!reader->events.count)
        cursor_fail(cursor, "costs precede \"#:event\"; the file is damaged");
    Tallies *costs = &reader->profile->events.at[reader->events.ids[0]].costs;
    while (costs->first.count < reader->profile->stacks.count)
        array_push(&costs->first, (Id)costs->tallies.count);
    array_reserve(&costs->tallies, costs->tallies.count + (cursor->end - cursor->at + 1) / 2);
    for (uint64_t counter = 0; cursor_more(cursor);) {
        bool skip = *cursor->at == '+';
        cursor->at += skip;
        uint64_t number = cursor_number(cursor), step = skip ? number : 1;
        if (step > function->block_count - counter)
            cursor_fail(cursor, "more counts than the function has blocks; the file is damaged");
        if (number && !skip) {
            Id block = function->first_block + counter;
            uint32_t weight = reader->weights.at[block - reader->first_block];
            part_events_count(&reader->events, cursor, 0, number, weight);
            costs->tallies.at[costs->tallies.count++] = (Tally){block, number};
        }
        counter += step;
    }
}

static void context_record(Reader *reader) {
    Cursor *cursor = reader->cursor;
    Stack stack = {.parent = take_parent(reader)};
    Listed *function =
        &reader->functions.at[cursor_index(cursor, reader->functions.count, "function")];
    stack.code = function->code;
    stack.site = take_site(reader, stack.parent);
    stack.entered = (unsigned char)*cursor->at;
    if (stack.entered != ENTERED_BY_CALL && (!stack.entered || !strchr("tsn=", stack.entered)))
        cursor_expected(cursor, "how the context was entered");
    cursor->at++;
    cursor_skip_blanks(cursor);
    stack.calls = cursor_number(cursor);
    push_stack(reader, stack);
    take_counts(reader, function);
}

static void push_pseudo_stack(Reader *reader, Id parent, Id code) {
    Id site = add_site(reader->profile, reader->profile->stacks.at[parent].code, NO_OFFSET);
    push_stack(reader, (Stack){parent, site, code, ENTERED_UNKNOWN, 0});
}

static void gap_record(Reader *reader) {
    if (reader->gap == NONE)
        reader->gap = add_pseudo_code(reader->profile, reader->sampled ? "[cut]" : "[shortened]",
                                      FUNCTION_GAP);
    push_pseudo_stack(reader, take_parent(reader), reader->gap);
}

static void region_context_record(Reader *reader) {
    Id parent = take_parent(reader);
    push_pseudo_stack(reader, parent, reader->profile->regions.at[take_region(reader)].code);
}

static void folded_call_record(Reader *reader) {
    FoldedCall call = {.from = take_stack(reader)};
    call.site = take_site(reader, call.from);
    call.to = take_stack(reader);
    call.calls = cursor_number(reader->cursor);
    array_push(&reader->profile->folded_calls, call);
}

static void point_record(Reader *reader) {
    Cursor *cursor = reader->cursor;
    Profile *profile = reader->profile;
    Id stack = take_stack(reader);
    Id block = add_point(profile, profile->stacks.at[stack].code, cursor_offset(cursor));
    size_t event = take_event(reader);
    uint64_t amount = cursor_number(cursor);
    part_events_count(&reader->events, cursor, event, amount, 1);
    if (amount)
        add_tally(&profile->events.at[reader->events.ids[event]], stack, (Tally){block, amount});
}

/* Prices */

static void price_record(Reader *reader) {
    read_price(&reader->prices);
}

static void block_prices_record(Reader *reader) {
    const Listed *function = current_function(reader);
    read_block_prices(&reader->prices, function->block_count
                                           ? function->first_block + function->block_count - 1
                                           : NONE);
}

static void mishaps_record(Reader *reader) {
    read_mishaps(&reader->prices);
}

/* Timeline */

/* A thread that was merged into another keeps its track, but has no `#:t` of its own. */
static Id take_track(Reader *reader) {
    uint64_t number = cursor_number(reader->cursor);
    Id id = map_find(&reader->tracks, number);
    if (id == NONE) id = thread_numbered(reader, (Thread){.name = "", .number = number});
    reader->profile->threads.at[id].origin_us = reader->origin_us;
    return id;
}

static void origin_record(Reader *reader) {
    reader->origin_us = cursor_number(reader->cursor);
}

static void timeline_record(Reader *reader) {
    Timeline *timeline = &reader->profile->timeline;
    uint64_t resolution = cursor_number(reader->cursor);
    timeline->present = true;
    if (resolution > timeline->resolution) timeline->resolution = resolution;
}

static void span_record(Reader *reader) {
    Span span = {.thread = take_track(reader)};
    span.stack = take_stack(reader);
    TAKE_NUMBERS(reader, &span.start, &span.length);
    span.joined = cursor_number(reader->cursor);
    array_push(&reader->profile->timeline.spans, span);
}

static void period_record(Reader *reader) {
    Period period = {.thread = take_track(reader)};
    period.region = take_region(reader);
    TAKE_NUMBERS(reader, &period.start, &period.length, &period.wall_us, &period.wall_length_us);
    array_push(&reader->profile->timeline.periods, period);
}

static void partial_record(Reader *reader) {
    period_record(reader);
    array_last(&reader->profile->timeline.periods).partial = true;
}

static void wall_record(Reader *reader) {
    ClockReading reading = {.thread = take_track(reader)};
    TAKE_NUMBERS(reader, &reading.clock, &reading.wall_us);
    array_push(&reader->profile->timeline.readings, reading);
}

static void mark_record(Reader *reader) {
    Mark mark = {.thread = take_track(reader)};
    TAKE_NUMBERS(reader, &mark.clock, &mark.wall_us);
    mark.name = take_text(reader);
    array_push(&reader->profile->timeline.marks, mark);
}

static void blocked_record(Reader *reader) {
    Blocked blocked = {.thread = take_track(reader)};
    blocked.stack = take_stack(reader);
    TAKE_NUMBERS(reader, &blocked.clock, &blocked.wall_us, &blocked.wall_length_us);
    array_push(&reader->profile->timeline.blocked, blocked);
}

/* The part */

static void cut_short(Reader *reader) {
    cursor_fail(reader->cursor, "the profile is cut short: it has no \"#:end\"; record it again");
}

/* The commonest come first. */
static const struct {
    const char *name;
    void (*read)(Reader *reader);
} records[] = {
    {"b", block_record},          {"k", folded_call_record},
    {"p", block_prices_record},   {"m", mishaps_record},
    {"price", price_record},      {"x", point_record},
    {"e", edge_record},           {"spin", spin_record},
    {"span", span_record},        {"g", gap_record},
    {"f", function_record},       {"l", lines_record},
    {"r", region_context_record}, {"t", thread_record},
    {"period", period_record},    {"mark", mark_record},
    {"blocked", blocked_record},  {"file", file_record},
    {"object", object_record},    {"region", region_record},
    {"note", note_record},        {"event", event_record},
    {"sampled", sampled_record},  {"samples", samples_record},
    {"time", time_record},        {"timeline", timeline_record},
    {"wall", wall_record},        {"partial", partial_record},
    {"origin", origin_record},    {"flamegrind", cut_short},
};

static void header_line(Reader *reader) {
    Cursor *cursor = reader->cursor;
    if (cursor_take(cursor, "cmd:")) {
        cursor_skip_blanks(cursor);
        reader->part.command = take_text(reader);
    } else if (cursor_take(cursor, "desc: Trigger:")) {
        cursor_skip_blanks(cursor);
        reader->part.trigger = take_text(reader);
    } else if (cursor_take(cursor, "pid: ")) {
        reader->part.pid = cursor_number(cursor);
    } else if (cursor_take(cursor, "part: ")) {
        reader->part.number = cursor_number(cursor);
    } else if (cursor_take(cursor, "totals: ")) {
        reader->stated_total = cursor_number(cursor);
        reader->has_totals = true;
    }
}

/* False once the part has ended. */
static bool read_line(Reader *reader) {
    Cursor *cursor = reader->cursor;
    const char *line = cursor->at;
    if (line[0] != '#' || line[1] != ':') {
        if (line[0] >= 'c' && (line[0] != 'c' || line[1] == 'm') && line[0] != 'f')
            header_line(reader);
    } else if (line[2] == 'c' && line[3] == ' ') {
        cursor->at += 4;
        context_record(reader);
    } else if (line[2]) {
        cursor->at += 2;
        const char *name = cursor_word(cursor, "a record");
        for (size_t i = 0; i < COUNT_OF(records); i++) {
            if (*name != *records[i].name || strcmp(name, records[i].name) != 0) continue;
            records[i].read(reader);
            return true;
        }
        return strcmp(name, "end") != 0;
    }
    return true;
}

static void read_records(void *data) {
    Reader *reader = data;
    Cursor *cursor = reader->cursor;
    do {
        if (!cursor_next_line(cursor)) cut_short(reader);
    } while (read_line(reader));
    if (reader->has_totals && reader->stated_total != reader->events.sums[0])
        cursor_fail(cursor,
                    "the costs sum to %" PRIu64 " but \"totals:\" says %" PRIu64
                    "; the file is damaged",
                    reader->events.sums[0], reader->stated_total);
    part_prices_finish(&reader->prices);
    part_events_finish(&reader->events, reader->profile, cursor);
    array_push(&reader->profile->parts, reader->part);
}

void read_part(Profile *profile, Cursor *cursor, Ids *codes) {
    uint64_t version = cursor_number(cursor);
    if (version != FORMAT_VERSION)
        cursor_fail(cursor,
                    "the profile has format %" PRIu64
                    ", and this reader knows only %d; upgrade Flamegrind",
                    version, FORMAT_VERSION);
    Reader reader = {.profile = profile,
                     .cursor = cursor,
                     .part = {.command = "", .trigger = "", .input = profile->inputs.count - 1},
                     .first_stack = profile->stacks.count,
                     .first_block = profile->blocks.count,
                     .gap = NONE};
    reader.prices = part_prices_new(profile, cursor, &reader.events);
    array_reserve(&reader.functions, 1);
    bool parsed = cursor_try(cursor, read_records, &reader);
    array_each(function, &reader.functions) {
        profile->codes.at[function->code].number = codes->count;
        array_push(codes, function->code);
    }
    free_each(reader.objects.at, reader.files.at, reader.regions.at, reader.weights.at,
              reader.depths.at, reader.functions.at);
    map_free(&reader.tracks);
    part_prices_free(&reader.prices);
    if (!parsed) cursor_give_up(cursor);
}
