/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "analyse/totals.h"

#include "analyse/charge.h"
#include "analyse/walk.h"
#include "read/read.h"
#include "symbolise/own_files.h"
#include "util/text.h"

#include <ctype.h>

typedef struct {
    Totals totals;
    Map index, pids;
} Summer;

/* Takes over `name`. */
static Id row_named(Summer *summer, char *name, uint64_t pid) {
    Totals *totals = &summer->totals;
    Id text = string_intern(&totals->text, name, strlen(name)), fresh = totals->rows.count;
    Id id = map_intern(&summer->index,
                       key_pair(text, map_intern(&summer->pids, pid, summer->pids.count)), fresh);
    if (id == fresh)
        array_push(&totals->rows, (Total){.name = totals->text.strings.at[text], .pid = pid});
    free(name);
    return id;
}

static int costliest_first(const void *a, const void *b, void *unused) {
    (void)unused;
    const Total *left = a, *right = b;
    int order = ORDER(right->self, left->self);
    if (!order) order = ORDER(right->inclusive, left->inclusive);
    if (!order) order = strcmp(left->name, right->name);
    return order ? order : ORDER(left->pid, right->pid);
}

static Totals finish(Summer *summer) {
    Totals totals = summer->totals;
    size_t kept = 0;
    array_each(row, &totals.rows) if (row->self || row->inclusive) totals.rows.at[kept++] = *row;
    totals.rows.count = kept;
    array_sort(&totals.rows, costliest_first, NULL);
    map_free_each(&summer->index, &summer->pids);
    return totals;
}

/* Processes */

static Cost own_cost(const Selection *selection, const Payers *payers, Id stack) {
    if (payers->inherited[stack] != NONE) return selection->self[stack];
    Cost own = 0;
    each_tally(tally, &selection->costs, stack) {
        each_piece(piece, selection, tally->block) {
            if (payers->within[piece->frame] != NONE) own += tally->count * piece->weight;
        }
    }
    return own;
}

static void sum_processes(Summer *summer, const Selection *selection, bool by_program) {
    const Profile *profile = selection->profile;
    ThreadOwner *owners = thread_owners(profile);
    Id *row_of_code = allocate_ids(profile->codes.count),
       *row_of_stack = allocate_ids(profile->stacks.count);
    for (Id id = 0; id < profile->threads.count; id++) {
        const char *command = *owners[id].command ? owners[id].command : "[unknown]";
        row_of_code[profile->threads.at[id].code] =
            by_program ? row_named(summer, program_of(command), 0)
                       : row_named(summer, copy_string(command), owners[id].pid);
    }
    Id unknown = row_named(summer, copy_string("[unknown]"), 0);
    Payers payers = payers_new(selection, frame_is_mine);
    for (Id id = 0; id < profile->stacks.count; id++) {
        const Stack *stack = &profile->stacks.at[id];
        row_of_stack[id] =
            stack->parent == NONE ? row_of_code[stack->code] : row_of_stack[stack->parent];
        Total *row = &summer->totals.rows.at[row_of_stack[id] == NONE ? unknown : row_of_stack[id]];
        row->inclusive = row->self += selection->self[id];
        row->own += own_cost(selection, &payers, id);
    }
    payers_free(&payers);
    free_each(owners, row_of_code, row_of_stack);
}

Totals other_programs(const Selection *selection) {
    Summer summer = {0};
    bool several = selection->profile->parts.count > 1 || selection->profile->sampled,
         any_own = false;
    if (several) sum_processes(&summer, selection, true);
    array_each(row, &summer.totals.rows) any_own |= row->own > 0;
    array_each(row, &summer.totals.rows) {
        if (row->own || !any_own || *row->name == '[') row->self = row->inclusive = 0;
    }
    return finish(&summer);
}

/* Crates */

static char *with_underscores(const char *name, size_t length) {
    char *crate = format_string("%.*s", (int)length, name);
    for (char *dash = crate; (dash = strchr(dash, '-'));) *dash = '_';
    return crate;
}

/* A package's directory is `library/NAME` or `NAME-VERSION`. NULL for any other path. */
static char *crate_by_path(const char *path) {
    const char *name = strstr(path, "library/"), *last = NULL;
    if (name && is_standard_library_path(path)) {
        name += strlen("library/");
        return with_underscores(name, strcspn(name, "/"));
    }
    for (size_t length; (length = versioned_directory(path, &name)); path = name + length)
        last = name;
    if (!last) return NULL;
    size_t length = 0;
    while (last[length] != '-' || !isdigit((unsigned char)last[length + 1]) ||
           last[length + 1 + strspn(last + length + 1, "0123456789")] != '.')
        if (!last[++length]) return NULL;
    return with_underscores(last, length);
}

/* `shop::cart::add` is in `shop`. A trait's method, `<Type as Trait>::method`, does not say, nor
 * does a name that has only the scopes of its own file. */
static char *crate_by_name(const Function *function) {
    if (function->bare) return NULL;
    const char *name = function->name;
    size_t length = 0;
    while (isalnum((unsigned char)name[length]) || name[length] == '_') length++;
    return length && starts_with(name + length, "::") ? format_string("%.*s", (int)length, name)
                                                      : NULL;
}

static char *go_package(const char *name) {
    const char *last = name;
    for (const char *at = name; *at && *at != '[' && *at != '('; at++)
        if (*at == '/') last = at;
    return strchr(last, '.') ? format_string("%.*s", (int)(strchr(last, '.') - name), name) : NULL;
}

static char *crate_by_directory(const char *path) {
    const char *end = NULL;
    for (const char *found = path; (found = strstr(found, "/src/")); found++) end = found;
    const char *start = end;
    while (start && start > path && start[-1] != '/') start--;
    return start && start < end ? with_underscores(start, end - start) : NULL;
}

/* NULL where the function has no crate. `namer` is another function of its file, or NONE. */
static char *crate_of(const Selection *selection, Id id, Id namer) {
    const Profile *profile = selection->profile;
    const Function *function = &profile->functions.at[id];
    const char *path = function_path(profile, id);
    bool is_rust = ends_with(path, ".rs");
    if (ends_with(path, ".go") ||
        (ends_with(path, ".s") && starts_with(function->name, "runtime.")))
        return go_package(function->name);
    if (!is_rust && (function->object == NONE ||
                     profile->objects.at[function->object].language != LANGUAGE_RUST))
        return NULL;
    char *crate = is_rust && !line_is_mine(selection, function->line) ? crate_by_path(path) : NULL;
    if (!crate) crate = crate_by_name(function);
    if (!crate && is_rust && namer != NONE) crate = crate_by_name(&profile->functions.at[namer]);
    return crate || !is_rust ? crate : crate_by_directory(path);
}

/* Per file, a function of it whose name says its crate, or NONE. */
static Id *find_namers(const Profile *profile) {
    Id *namers = allocate_ids(profile->files.count);
    for (Id id = 0; id < profile->functions.count; id++) {
        Id *namer = &namers[profile->lines.at[profile->functions.at[id].line].file];
        char *crate = crate_by_name(&profile->functions.at[id]);
        if (crate && (*namer == NONE || function_order(profile, id, *namer) < 0)) *namer = id;
        free(crate);
    }
    return namers;
}

/* Binaries, crates and files */

static char *group_name(const Selection *selection, Names *names, Grouping grouping,
                        const Frame *frame, const Id *namers) {
    const Profile *profile = selection->profile;
    const Function *function = &profile->functions.at[frame->function];
    const char *binary = function_object_path(profile, frame->function);
    Id file = profile->lines.at[frame->line].file, home = profile->lines.at[function->line].file;
    if (file == UNKNOWN_FILE) file = home;
    char *name = grouping == BY_CRATE ? crate_of(selection, frame->function, namers[home])
                 : grouping == BY_SOURCE_FILE && file != UNKNOWN_FILE
                     ? copy_string(short_path(names, file))
                     : NULL;
    if (name) return name;
    if (function->object == NONE) return copy_string("[unknown]");
    return grouping == BY_BINARY || *binary == '[' ? copy_string(binary)
                                                   : format_string("[%s]", base_name(binary));
}

static void sum_frames(Summer *summer, const Selection *selection, Names *names,
                       Grouping grouping) {
    const Profile *profile = selection->profile;
    Cost *self = charge_shown_frames(selection), *own = charge_frames(selection, frame_is_mine);
    Id *row_of = allocate_ids(profile->frames.count), *namers = find_namers(profile);
    Map known = {0};
    for (Id id = 0; id < profile->frames.count; id++) {
        const Frame *frame = &profile->frames.at[id];
        bool is_code = profile->functions.at[frame->function].kind == FUNCTION_CODE;
        if (!self[id] && !(is_code && frame_is_shown(selection, id))) continue;
        uint64_t key = key_pair(frame->function, profile->lines.at[frame->line].file);
        if ((row_of[id] = map_find(&known, key)) == NONE)
            map_put(&known, key,
                    row_of[id] = row_named(
                        summer, group_name(selection, names, grouping, frame, namers), 0));
        summer->totals.rows.at[row_of[id]].self += self[id];
        summer->totals.rows.at[row_of[id]].own += own[id];
    }
    Costs inclusive = inclusive_by_frame(selection, row_of, summer->totals.rows.count);
    for (Id id = 0; id < summer->totals.rows.count; id++) {
        Total *row = &summer->totals.rows.at[id];
        row->inclusive = inclusive.at[id] > row->self ? inclusive.at[id] : row->self;
    }
    map_free(&known);
    free_each(self, own, row_of, namers, inclusive.at);
}

Totals totals_by(const Selection *selection, Names *names, Grouping grouping) {
    Summer summer = {0};
    array_reserve(&summer.totals.rows, 1);
    if (grouping == BY_PROCESS)
        sum_processes(&summer, selection, false);
    else
        sum_frames(&summer, selection, names, grouping);
    return finish(&summer);
}

void totals_free(Totals *totals) {
    array_free(&totals->rows);
    string_table_free(&totals->text);
}
