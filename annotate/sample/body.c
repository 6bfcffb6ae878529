// SPDX-License-Identifier: GPL-2.0-or-later
#include "sample/writer.h"

#include "model/demangle.h"
#include "symbolise/debug_info.h"
#include "util/text.h"

#include <inttypes.h>

// A self cost where `callee` is NONE, else a call. Routine number `routines.count` is the gap.
typedef struct {
    Id routine, callee;
    int64_t offset;
    uint64_t us[EVENT_COUNT];
} Row;

typedef ARRAY(Row) Rows;

static Id routine_of(const Recording *recording, const Node *node) {
    return node->how == NODE_GAP ? (Id)recording->code.routines.count : node->routine;
}

// For each node, whether its routine is also further up its stack.
static bool *find_reentries(const Recording *recording) {
    const Node *nodes = recording->nodes.at;
    size_t count = recording->nodes.count;
    Id *first_child = allocate_ids(count), *sibling = allocate_ids(count);
    for (Id id = 0; id < count; id++) {
        if (nodes[id].parent == NONE) continue;
        sibling[id] = first_child[nodes[id].parent];
        first_child[nodes[id].parent] = id;
    }
    bool *reentered = allocate(count, sizeof *reentered);
    bool *active = allocate(recording->code.routines.count + 1, sizeof *active);
    array_each(track, &recording->tracks) {
        for (Id id = track->root; id != NONE;) {
            Id next = first_child[id];
            if (next != NONE) {
                first_child[id] = sibling[next];
                reentered[next] = active[routine_of(recording, &nodes[next])];
                active[routine_of(recording, &nodes[next])] = true;
            } else if (id != track->root) {
                active[routine_of(recording, &nodes[id])] = reentered[id];
            }
            id = next != NONE ? next : nodes[id].parent;
        }
    }
    free(first_child);
    free(sibling);
    free(active);
    return reentered;
}

static Rows collect_rows(const Recording *recording) {
    const Node *nodes = recording->nodes.at;
    Rows rows = {0};
    uint64_t(*inclusive)[EVENT_COUNT] = allocate(recording->nodes.count, sizeof *inclusive);
    array_each(spot, &recording->spots) {
        Row row = {nodes[spot->node].routine, NONE, spot->offset, {0}};
        for (int event = 0; event < EVENT_COUNT; event++)
            inclusive[spot->node][event] += row.us[event] = spot_us(spot, event);
        array_push(&rows, row);
    }
    bool *reentered = find_reentries(recording);
    for (size_t id = recording->nodes.count; id--;) {
        const Node *node = &nodes[id];
        if (node->how == NODE_THREAD || nodes[node->parent].how == NODE_THREAD) continue;
        Row row = {routine_of(recording, &nodes[node->parent]), node->routine, node->site, {0}};
        for (int event = 0; event < EVENT_COUNT; event++) {
            inclusive[node->parent][event] += inclusive[id][event];
            row.us[event] = reentered[id] ? 0 : inclusive[id][event];
        }
        array_push(&rows, row);
        // callgrind_annotate stumbles over a source file that has calls and no self cost.
        array_push(&rows, (Row){row.routine, NONE, row.offset, {0}});
    }
    free(reentered);
    free(inclusive);
    return rows;
}

static int by_place(const void *left, const void *right, void *unused) {
    (void)unused;
    const Row *a = left, *b = right;
    if (a->routine != b->routine) return ORDER(a->routine, b->routine);
    return a->offset != b->offset ? ORDER(a->offset, b->offset) : ORDER(a->callee, b->callee);
}

static void merge_rows(Rows *rows) {
    array_sort(rows, by_place, NULL);
    size_t kept = 0;
    array_each(row, rows) {
        if (!kept || by_place(&rows->at[kept - 1], row, NULL) != 0)
            rows->at[kept++] = *row;
        else
            for (int event = 0; event < EVENT_COUNT; event++)
                rows->at[kept - 1].us[event] += row->us[event];
    }
    rows->count = kept;
}

typedef struct {
    FILE *out;
    const CodeTable *code;
    DebugInfo **debug; // for each loadable, or NULL
    StringTable objects, files, functions;
} Body;

// Writes `KEY=(NUMBER) NAME`, with the name only the first time.
static void write_name(Body *body, const char *key, StringTable *table, const char *name) {
    size_t known = table->strings.count;
    Id id = string_intern(table, name, strlen(name));
    fprintf(body->out, "%s=(%u)%s", key, id + 1, id == known ? " " : "");
    if (id == known) text_put_record(body->out, name, strlen(name));
    fputc('\n', body->out);
}

typedef struct {
    uint64_t address;
    const char *file;
    unsigned line;
} Source;

static Source source_at(Body *body, Id id, int64_t offset) {
    Source source = {.file = "???"};
    if (id == body->code->routines.count) return source;
    const Routine *routine = &body->code->routines.at[id];
    source.address = routine->address + offset;
    DebugInfo *debug = body->debug[routine->loadable];
    SourceLine line = debug ? debug_info_line(debug, NULL, source.address) : (SourceLine){0};
    if (line.path) source.file = line.path;
    source.line = line.number;
    return source;
}

static Body body_open(FILE *out, const CodeTable *code) {
    Body body = {out, code, .debug = allocate(code->loadables.count, sizeof(DebugInfo *))};
    for (size_t i = 0; i < code->loadables.count; i++) {
        const Loadable *loadable = &code->loadables.at[i];
        char *path = loadable->symbols ? code_debug_path(code, loadable) : NULL;
        body.debug[i] = debug_info_open(&(BinaryFiles){.debug_path = path});
        free(path);
    }
    return body;
}

static void body_close(Body *body) {
    for (size_t i = 0; i < body->code->loadables.count; i++)
        if (body->debug[i]) debug_info_close(body->debug[i]);
    free(body->debug);
    string_table_free(&body->objects);
    string_table_free(&body->files);
    string_table_free(&body->functions);
}

// `keys` are those for the object, file and function.
static Source write_function(Body *body, Id id, const char *const keys[3]) {
    const Routine *routine = id < body->code->routines.count ? &body->code->routines.at[id] : NULL;
    Source entry = source_at(body, id, 0);
    write_name(body, keys[0], &body->objects,
               routine ? body->code->loadables.at[routine->loadable].path : "???");
    write_name(body, keys[1], &body->files, entry.file);
    char *name = demangle(routine ? routine->symbol : "[cut]");
    write_name(body, keys[2], &body->functions, name);
    free(name);
    return entry;
}

void write_callgrind_body(FILE *out, const Recording *recording) {
    static const char *const own_keys[] = {"ob", "fl", "fn"}, *const call_keys[] = {"cob", "cfi",
                                                                                    "cfn"};
    Rows rows = collect_rows(recording);
    merge_rows(&rows);
    Body body = body_open(out, &recording->code);
    const char *file = "";
    array_each(row, &rows) {
        if (row == rows.at || row->routine != row[-1].routine)
            file = write_function(&body, row->routine, own_keys).file;
        Source source = source_at(&body, row->routine, row->offset);
        if (strcmp(source.file, file) != 0) write_name(&body, "fi", &body.files, source.file);
        file = source.file;
        if (row->callee != NONE) {
            Source entry = write_function(&body, row->callee, call_keys);
            fprintf(out, "calls=1 0x%" PRIx64 " %u\n", entry.address, entry.line);
        }
        fprintf(out, "0x%" PRIx64 " %u %" PRIu64 " %" PRIu64 "\n", source.address, source.line,
                row->us[EVENT_CPU], row->us[EVENT_WAIT]);
    }
    body_close(&body);
    array_free(&rows);
}
