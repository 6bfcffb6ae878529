/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "read/callgrind.h"

#include "model/build.h"
#include "model/demangle.h"
#include "read/estimate.h"
#include "util/text.h"

#include <ctype.h>
#include <inttypes.h>

enum { MOST_POSITIONS = 3 };

/* The object, file and name that make a function. The name is an id in Profile.strings. */
typedef struct {
    Id object, file, name;
} Named;

/* What the next line of numbers is. */
typedef enum { NEXT_COST, NEXT_CALL, NEXT_JUMP } Next;

typedef struct {
    const char *what;
    Map by_number;
    bool keeps_number; /* one that is never named is told from others by it */
    Id (*add)(Profile *profile, const char *text);
} NameTable;

struct Callgrind {
    Profile *profile;
    Cursor *cursor;
    const char *guide;
    NameTable objects, files, names;
    const char *closing; /* the key with which this file's writer always ends a part, or NULL */
    bool suffixed;       /* names may end in 'DEPTH or 'CALLER */
    bool any_part, in_body, closed, header_begun;

    Part part;
    uint64_t thread;
    StatedGraph graph;
    Map scopes, codes, blocks, callers, call_rows;
    int position_count, address_position, line_position;
    uint64_t positions[MOST_POSITIONS];
    Named current, callee;
    Id code, line_file;
    Next next;
    uint64_t calls;

    Cost negative[LIMIT_EVENTS]; /* the self costs that were counted as 0 */
    int64_t summary[LIMIT_EVENTS];
    size_t summary_count;
    bool lacks_names;
};

static const Named NOT_NAMED = {NONE, NONE, NONE};

static Id add_name(Profile *profile, const char *text) {
    return string_intern(&profile->strings, text, strlen(text));
}

static Id add_named_object(Profile *profile, const char *path) {
    return add_object(profile, (Object){.path = *path ? path : "???", .build_id = ""});
}

Callgrind *callgrind_new(Profile *profile, Cursor *cursor, const char *guide) {
    Callgrind *reader = allocate(1, sizeof *reader);
    *reader =
        (Callgrind){.profile = profile,
                    .cursor = cursor,
                    .guide = guide,
                    .objects = {.what = "object", .add = add_named_object},
                    .files = {.what = "file", .add = add_file},
                    .names = {.what = "function", .keeps_number = true, .add = add_name},
                    .part = {.command = "", .trigger = "", .input = profile->inputs.count - 1},
                    .thread = 1,
                    .position_count = 1,
                    .address_position = -1,
                    .current = {NONE, UNKNOWN_FILE, NONE},
                    .callee = NOT_NAMED,
                    .code = NONE};
    return reader;
}

/* Names */

/* `(7) name` defines number 7, `(7)` uses it, and `(below main)` is a name like any other. */
static Id take_name(Callgrind *reader, NameTable *table) {
    Cursor *cursor = reader->cursor;
    cursor_skip_blanks(cursor);
    size_t digits = *cursor->at == '(' ? strspn(cursor->at + 1, "0123456789") : 0;
    if (!digits || cursor->at[1 + digits] != ')') return table->add(reader->profile, cursor->at);
    cursor->at++;
    uint64_t number = cursor_number(cursor);
    cursor->at++;
    cursor_skip_blanks(cursor);
    if (cursor_more(cursor)) {
        Id id = table->add(reader->profile, cursor->at);
        map_put(&table->by_number, number, id);
        return id;
    }
    Id id = map_find(&table->by_number, number);
    if (id != NONE) return id;
    /* Old versions of Callgrind wrote such files. */
    char *name = table->keeps_number
                     ? format_string("[unnamed %s %" PRIu64 "]", table->what, number)
                     : copy_string("???");
    id = table->add(reader->profile, name);
    free(name);
    reader->lacks_names |= table->keeps_number;
    return id;
}

/* A quote inside brackets is a Rust lifetime, not one of Callgrind's suffixes. */
static size_t length_without_suffix(const char *name) {
    int depth = 0;
    size_t length = 0;
    if (!strchr(name, '\'')) return strlen(name);
    for (; name[length] && (name[length] != '\'' || depth > 0 || !length); length++) {
        if (name[length] == '<' && !memmem(name, length, "operator", 8)) depth++;
        if (name[length] == '>' && length && name[length - 1] != '-') depth--;
    }
    return length;
}

static Id code_named(Callgrind *reader, Named named) {
    Profile *profile = reader->profile;
    if (named.name == NONE) named.name = add_name(profile, "???");
    Id scope =
        map_intern(&reader->scopes, key_pair(named.object, named.file), reader->scopes.count);
    Id fresh = profile->codes.count;
    Id code = map_intern(&reader->codes, key_pair(scope, named.name), fresh);
    if (code != fresh) return code;
    const char *symbol = profile->strings.strings.at[named.name];
    size_t length = reader->suffixed ? length_without_suffix(symbol) : strlen(symbol);
    char *plain = format_string("%.*s", (int)length, symbol),
         *name = demangle(*plain ? plain : "???");
    add_code(profile, symbol, NONE, 0, FUNCTION_CODE);
    profile->codes.at[code].object = named.object;
    Function function = {
        .name = name, .object = named.object, .line = add_line(profile, named.file, 0)};
    set_code_function(profile, code, add_function(profile, function));
    free(plain);
    free(name);
    return code;
}

/* Costs */

static uint64_t take_number(Cursor *cursor) {
    return cursor->at[0] == '0' && cursor->at[1] == 'x' ? cursor_hex(cursor)
                                                        : cursor_number(cursor);
}

static void take_positions(Callgrind *reader) {
    Cursor *cursor = reader->cursor;
    for (int i = 0; i < reader->position_count; i++) {
        char sign = *cursor->at;
        if (sign == '*' || sign == '+' || sign == '-') cursor->at++;
        if (sign == '*')
            cursor_skip_blanks(cursor);
        else if (sign == '+')
            reader->positions[i] += take_number(cursor);
        else if (sign == '-')
            reader->positions[i] -= take_number(cursor);
        else
            reader->positions[i] = take_number(cursor);
    }
}

static Cost capped_sum(Cost sum, Cost amount) {
    return amount > LIMIT_TOTAL - sum ? LIMIT_TOTAL : sum + amount;
}

/* Cachegrind writes `.` for 0. A negative cost, such as Xdebug's freed memory or cg_diff's savings,
 * counts as 0, and its size is added to `negative`. */
static Cost take_amount(Cursor *cursor, Cost *negative) {
    if (!cursor_more(cursor)) return 0;
    if (*cursor->at == '.' && (!cursor->at[1] || cursor->at[1] == ' ')) {
        cursor_word(cursor, "a cost");
        return 0;
    }
    if (!cursor_take(cursor, "-")) return take_number(cursor);
    *negative = capped_sum(*negative, take_number(cursor));
    return 0;
}

static void check_line_ended(const Cursor *cursor) {
    if (cursor_more(cursor)) cursor_expected(cursor, "no more costs than there are events");
}

static Id current_frame(Callgrind *reader) {
    uint64_t number = reader->line_position < 0 ? 0 : reader->positions[reader->line_position];
    Id line = add_line(reader->profile, reader->line_file, number > UINT32_MAX ? 0 : number);
    return add_frame(reader->profile, reader->profile->codes.at[reader->code].function, line, NONE);
}

static int64_t current_offset(const Callgrind *reader) {
    if (reader->address_position < 0) return NO_OFFSET;
    return (int64_t)(reader->positions[reader->address_position] & INT64_MAX >> 1);
}

/* The row of the current position's self costs. Lines repeat in Xdebug's files, once per call. */
static Cost *current_costs(Callgrind *reader) {
    Profile *profile = reader->profile;
    StatedGraph *graph = &reader->graph;
    Id frame = current_frame(reader), fresh = graph->costs.count, row = fresh;
    int64_t offset = current_offset(reader);
    if (offset == NO_OFFSET)
        row = map_intern(&reader->blocks, key_pair(reader->code, frame), fresh);
    if (row == fresh) {
        array_push(&graph->costs, (GraphCost){reader->code, profile->blocks.count});
        array_push(&profile->blocks, (Block){.offset = offset,
                                             .lengths = "",
                                             .code = reader->code,
                                             .first_piece = profile->pieces.count,
                                             .piece_count = 1,
                                             .weight = 1,
                                             .end = BLOCK_POINT});
        array_push(&profile->pieces, (Piece){frame, 1, offset});
        for (size_t i = 0; i < graph->events.count; i++) array_push(&graph->cost_amounts, 0);
    }
    return graph->cost_amounts.at + row * graph->events.count;
}

static void read_self_costs(Callgrind *reader) {
    Cost *row = current_costs(reader);
    for (size_t i = 0; i < reader->graph.events.count; i++) {
        Cost amount = take_amount(reader->cursor, &reader->negative[i]);
        part_events_count(&reader->graph.events, reader->cursor, i, amount, 1);
        row[i] += amount;
    }
}

static Cost *current_call(Callgrind *reader) {
    Profile *profile = reader->profile;
    StatedGraph *graph = &reader->graph;
    Named named = reader->callee;
    if (named.object == NONE) named.object = reader->current.object;
    if (named.file == NONE) named.file = reader->line_file;
    Id callee = code_named(reader, named), frame = current_frame(reader);
    Id from = map_intern(&reader->callers, key_pair(reader->code, frame), reader->callers.count);
    Id fresh = graph->calls.count,
       row = map_intern(&reader->call_rows, key_pair(from, callee), fresh);
    if (row == fresh) {
        array_push(&graph->calls, (GraphCall){reader->code, callee, profile->sites.count, 0});
        array_push(&profile->sites, (Site){current_offset(reader), reader->code, frame});
        for (size_t i = 0; i < graph->events.count; i++) array_push(&graph->call_amounts, 0);
    }
    graph->calls.at[row].calls += reader->calls;
    return graph->call_amounts.at + row * graph->events.count;
}

static void read_call_costs(Callgrind *reader) {
    Cost *row = current_call(reader);
    for (size_t i = 0; i < reader->graph.events.count; i++) {
        row[i] = capped_sum(row[i], take_amount(reader->cursor, &(Cost){0}));
    }
    reader->callee.object = reader->callee.file = NONE;
}

static _Noreturn void not_understood(const Callgrind *reader) {
    const Cursor *cursor = reader->cursor;
    if (reader->header_begun || reader->any_part) cursor_expected(cursor, "a callgrind line");
    if (starts_with(cursor->at, "\177ELF"))
        cursor_fail(cursor, "this is a program, not a profile; record one with: flamegrind %s",
                    cursor->path);
    if (starts_with(cursor->at, "\xff\xfe") || starts_with(cursor->at, "\xfe\xff"))
        cursor_fail(cursor, "the file is UTF-16; convert it with: iconv -f UTF-16 -t UTF-8");
    cursor_fail(cursor, "not a callgrind file: the line starts \"%.24s\"", cursor->at);
}

static void read_numbers(Callgrind *reader) {
    if (!reader->graph.events.count) {
        if (!reader->header_begun) not_understood(reader);
        cursor_fail(reader->cursor, "costs come before the \"events:\" line; the file is damaged");
    }
    reader->in_body = true;
    take_positions(reader);
    if (reader->code == NONE) reader->code = code_named(reader, reader->current);
    if (reader->next == NEXT_CALL)
        read_call_costs(reader);
    else if (reader->next == NEXT_COST || cursor_more(reader->cursor))
        read_self_costs(reader);
    check_line_ended(reader->cursor);
    reader->next = NEXT_COST;
}

/* A line such as `fn=...`. False if it is none. */
static bool read_specification(Callgrind *reader) {
    Cursor *cursor = reader->cursor;
    if (cursor_take(cursor, "cfn=")) {
        reader->callee.name = take_name(reader, &reader->names);
    } else if (cursor_take(cursor, "calls=")) {
        cursor_skip_blanks(cursor);
        reader->calls = take_number(cursor);
        reader->next = NEXT_CALL;
    } else if (cursor_take(cursor, "cfi=") || cursor_take(cursor, "cfl=")) {
        reader->callee.file = take_name(reader, &reader->files);
    } else if (cursor_take(cursor, "cob=")) {
        reader->callee.object = take_name(reader, &reader->objects);
    } else if (cursor_take(cursor, "fn=")) {
        reader->current.name = take_name(reader, &reader->names);
        reader->line_file = reader->current.file;
        reader->callee = NOT_NAMED;
        reader->code = NONE;
    } else if (cursor_take(cursor, "fi=") || cursor_take(cursor, "fe=")) {
        reader->line_file = take_name(reader, &reader->files);
    } else if (cursor_take(cursor, "fl=")) {
        reader->line_file = reader->current.file = take_name(reader, &reader->files);
    } else if (cursor_take(cursor, "ob=")) {
        reader->current.object = take_name(reader, &reader->objects);
    } else if (cursor_take(cursor, "jump=") || cursor_take(cursor, "jcnd=")) {
        reader->next = NEXT_JUMP;
    } else if (cursor_take(cursor, "jfi=")) {
        take_name(reader, &reader->files);
    } else if (cursor_take(cursor, "jfn=") || cursor_take(cursor, "frfn=")) {
        take_name(reader, &reader->names);
    } else {
        return cursor_take(cursor, "rec=");
    }
    return true;
}

/* Parts and their headers */

static void add_doubt(Callgrind *reader, Doubt doubt) {
    doubt.input = reader->part.input;
    array_push(&reader->profile->doubts, doubt);
}

/* A summary may count the negative costs or not. */
static void note_doubts(Callgrind *reader) {
    const PartEvents *events = &reader->graph.events;
    for (size_t i = 0; i < events->count; i++) {
        int64_t sum = (int64_t)events->sums[i], negative = (int64_t)reader->negative[i];
        int64_t stated = reader->summary[i];
        if (negative)
            add_doubt(reader, (Doubt){DOUBT_NEGATIVE, .event = events->ids[i], .amount = negative});
        if (i < reader->summary_count && stated != sum && stated != sum - negative)
            add_doubt(reader, (Doubt){DOUBT_SUMMARY, .event = events->ids[i], .amount = stated,
                                      .sum = sum - negative});
        reader->negative[i] = 0;
    }
    if (reader->lacks_names) add_doubt(reader, (Doubt){DOUBT_UNNAMED, .event = NONE});
    reader->summary_count = 0;
    reader->lacks_names = false;
}

static void finish_part(Callgrind *reader) {
    Profile *profile = reader->profile;
    StatedGraph *graph = &reader->graph;
    if (reader->next == NEXT_CALL)
        cursor_fail(reader->cursor, "the file is cut short: a call has no costs; record it again");
    part_events_finish(&graph->events, profile, reader->cursor);
    note_doubts(reader);
    Id guide = reader->guide ? find_event(profile, reader->guide) : 0;
    graph->guide = 0;
    for (size_t i = 0; i < graph->events.count; i++)
        if (graph->events.ids[i] == guide) graph->guide = i;
    Thread thread = {.name = "", .pid = reader->part.pid, .number = reader->thread, .merged = 1};
    Id id = add_thread(profile, reader->part.command, thread);
    array_push(&profile->stacks,
               (Stack){NONE, NONE, profile->threads.at[id].code, ENTERED_UNKNOWN, 0});
    estimate_stacks(profile, graph, profile->stacks.count - 1, reader->cursor);
    array_push(&profile->parts, reader->part);
    profile->estimated = true;

    graph->costs.count = graph->calls.count = graph->cost_amounts.count =
        graph->call_amounts.count = 0;
    memset(graph->events.sums, 0, sizeof graph->events.sums);
    map_free_each(&reader->codes, &reader->blocks, &reader->callers, &reader->call_rows);
    reader->code = NONE;
    reader->in_body = false;
    reader->any_part = true;
}

static void read_events(Callgrind *reader) {
    Cursor *cursor = reader->cursor;
    reader->graph.events.count = 0;
    reader->closed = false;
    do {
        const char *name = cursor_word(cursor, "an event");
        bool instructions = strcmp(name, "Ir") == 0 || strcmp(name, "Instructions") == 0;
        part_events_add(&reader->graph.events, reader->profile, cursor, name,
                        instructions ? "instructions" : "");
    } while (cursor_more(cursor));
}

/* Up to the first word that is no whole number. */
static void read_summary(Callgrind *reader) {
    const char *at = reader->cursor->at;
    for (reader->summary_count = 0; reader->summary_count < LIMIT_EVENTS;) {
        char *end;
        int64_t amount = strtoll(at, &end, 10);
        if (end == at || (*end && !isblank((unsigned char)*end))) break;
        reader->summary[reader->summary_count++] = amount;
        at = end;
    }
}

static void read_position_kinds(Callgrind *reader) {
    reader->address_position = reader->line_position = -1;
    for (reader->position_count = 0; cursor_more(reader->cursor); reader->position_count++) {
        if (reader->position_count == MOST_POSITIONS)
            cursor_expected(reader->cursor, "at most three positions");
        const char *kind = cursor_word(reader->cursor, "a position");
        if (strcmp(kind, "line") == 0) reader->line_position = reader->position_count;
        if (strcmp(kind, "instr") == 0) reader->address_position = reader->position_count;
    }
}

static void read_creator(Callgrind *reader, const char *creator) {
    reader->suffixed = starts_with(creator, "callgrind-");
    reader->closing = NULL;
    if (reader->suffixed || starts_with(creator, "flamegrind")) reader->closing = "totals";

    reader->closed = false;
}

static void read_description(Callgrind *reader) {
    Cursor *cursor = reader->cursor;
    if (cursor_take(cursor, "Trigger: "))
        reader->part.trigger = add_string(reader->profile, cursor->at);
    if (cursor_take(cursor, "I1 cache:") && !reader->closing)
        reader->closing = "summary"; /* Cachegrind */
}

static void read_header(Callgrind *reader, const char *key) {
    Cursor *cursor = reader->cursor;
    if (reader->closing && strcmp(key, reader->closing) == 0) reader->closed = true;
    static const char *const opening[] = {"events", "positions", "part",   "pid",
                                          "thread", "version",   "creator"};
    for (size_t i = 0; i < COUNT_OF(opening); i++) {
        if (strcmp(key, opening[i]) != 0) continue;
        if (reader->in_body) finish_part(reader);
        reader->header_begun = true;
    }
    if (strcmp(key, "events") == 0)
        read_events(reader);
    else if (strcmp(key, "positions") == 0)
        read_position_kinds(reader);
    else if (strcmp(key, "summary") == 0)
        read_summary(reader);
    else if (strcmp(key, "creator") == 0)
        read_creator(reader, cursor->at);
    else if (strcmp(key, "desc") == 0)
        read_description(reader);
    else if (strcmp(key, "cmd") == 0)
        reader->part.command = add_string(reader->profile, cursor->at);
    else if (strcmp(key, "pid") == 0)
        reader->part.pid = strtoull(cursor->at, NULL, 10);
    else if (strcmp(key, "part") == 0)
        reader->part.number = strtoull(cursor->at, NULL, 10);
    else if (strcmp(key, "thread") == 0)
        reader->thread = strtoull(cursor->at, NULL, 10);
}

void callgrind_read_line(Callgrind *reader) {
    Cursor *cursor = reader->cursor;
    cursor_skip_blanks(cursor);
    char first = *cursor->at;
    if (first == '#' || cursor->at == cursor->end) return;
    if (cursor_at_digit(cursor) || first == '+' || first == '-' || first == '*') {
        read_numbers(reader);
    } else if (!read_specification(reader)) {
        char *key = cursor->at, *end = key;
        while (isalnum((unsigned char)*end) || *end == '_') end++;
        if (starts_with(key, "==== NEW PROFILING FILE")) return; /* Xdebug, appending */
        if (end == key || *end != ':') not_understood(reader);
        *end = '\0';
        cursor->at = end + 1;
        cursor_skip_blanks(cursor);
        read_header(reader, key);
    }
}

void callgrind_forget_header(Callgrind *reader) {
    reader->closing = NULL;
    reader->summary_count = 0;
    reader->header_begun = false;
    reader->any_part = true;
}

bool callgrind_finish(Callgrind *reader) {
    bool any = reader->graph.events.count;
    if (reader->closing && !reader->closed)
        cursor_fail(reader->cursor,
                    "the file is cut short: it has no \"%s:\" line; record it again",
                    reader->closing);
    if (any) finish_part(reader);
    return any;
}

void callgrind_free(Callgrind *reader) {
    StatedGraph *graph = &reader->graph;
    free_each(graph->costs.at, graph->calls.at, graph->cost_amounts.at, graph->call_amounts.at);
    map_free_each(&reader->objects.by_number, &reader->files.by_number, &reader->names.by_number,
                  &reader->scopes, &reader->codes, &reader->blocks, &reader->callers,
                  &reader->call_rows);
    free(reader);
}
