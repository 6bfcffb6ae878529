/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "analyse/destinations.h"

#include "analyse/charge.h"

#include "symbolise/own_files.h"

#include <string.h>

/* A function stands for a call if it holds this percentage of it. */
enum { MOST_OF_A_CALL = 60 };

/* How a stack in library code was reached from your code. */
typedef struct {
    Id function, via;
    Id entry; /* the first function on the way that is not the language's own library, or NONE */
} Route;

static const Route no_route = {NONE, NONE, NONE};

typedef struct {
    Id line;
    Route route;
    Cost cost;
} Spending;

typedef struct {
    const Selection *selection;
    Payers payers;
    bool *wanted; /* per frame */
    Route *routes;
    bool *standard;        /* per function: in the language's own library */
    ARRAY(Spending) found; /* one per line and route */
    Map calls, entries, index;
} Tracer;

static void add(Tracer *tracer, Id payer, Route route, Cost cost) {
    if (payer == NONE || !tracer->wanted[payer] || route.function == NONE || !cost) return;
    Id line = frame_own_line(tracer->selection, payer), fresh = tracer->found.count;
    Id call = map_intern(&tracer->calls, key_pair(line, route.via), tracer->calls.count);
    Id entry = map_intern(&tracer->entries, key_pair(call, route.entry), tracer->entries.count);
    Id id = map_intern(&tracer->index, key_pair(entry, route.function), fresh);
    if (id == fresh) array_push(&tracer->found, (Spending){line, route, 0});
    tracer->found.at[id].cost += cost;
}

/* The route through the shown functions that are inlined into `payer` on the way to `frame`. */
static Route inlined_below(const Tracer *tracer, Id payer, Id frame) {
    const Frame *frames = tracer->selection->profile->frames.at;
    Route route = no_route;
    for (; frame != payer; frame = frames[frame].inlined_into) {
        if (!frame_is_shown(tracer->selection, frame)) continue;
        route.function = route.via = frames[frame].function;
        if (!tracer->standard[route.via]) route.entry = route.via;
    }
    return route;
}

static Route route_to(const Tracer *tracer, Id id) {
    const Profile *profile = tracer->selection->profile;
    const Stack *stack = &profile->stacks.at[id];
    Id site = profile->sites.at[stack->site].frame, payer = tracer->payers.within[site];
    Id callee = stack_function(profile, id);
    const Function *functions = profile->functions.at;
    Route route = tracer->routes[stack->parent];
    if (payer != NONE)
        route = inlined_below(tracer, payer, site);
    else if (route.entry == NONE)
        route.entry = inlined_below(tracer, NONE, site).entry;
    if (tracer->selection->hidden[callee] || functions[callee].kind != FUNCTION_CODE) return route;
    Id own_object = functions[profile->frames.at[tracer->payers.inherited[id]].function].object;
    if (route.function == NONE || functions[callee].object == own_object ||
        functions[callee].object != functions[route.function].object)
        route.function = callee;
    if (route.via == NONE) route.via = callee;
    if (route.entry == NONE && !tracer->standard[callee]) route.entry = callee;
    return route;
}

static void trace_stack(Tracer *tracer, Id id) {
    const Selection *selection = tracer->selection;
    Id inherited = tracer->payers.inherited[id];
    const Code *code = &selection->profile->codes.at[selection->profile->stacks.at[id].code];
    Route route = tracer->routes[id] =
        inherited != NONE && tracer->wanted[inherited] ? route_to(tracer, id) : no_route;
    Cost in_library = selection->self[id];
    if (code->has_inlines || selection->mine[code->function]) {
        each_tally(tally, &selection->costs, id) {
            each_piece(piece, selection, tally->block) {
                Id payer = tracer->payers.within[piece->frame];
                if (payer == NONE) continue;
                in_library -= tally->count * piece->weight;
                if (tracer->wanted[payer])
                    add(tracer, payer, inlined_below(tracer, payer, piece->frame),
                        tally->count * piece->weight);
            }
        }
    }
    add(tracer, inherited, route, in_library);
}

static int costliest_first(const void *a, const void *b, void *data) {
    const Destination *left = a, *right = b;
    int order = ORDER(right->cost, left->cost);
    if (!order) order = function_order(data, left->function, right->function);
    if (!order) order = function_order(data, left->via, right->via);
    return order ? order : line_order(data, left->line, right->line);
}

static int by_call(const void *a, const void *b, void *unused) {
    (void)unused;
    const Spending *left = a, *right = b;
    return ORDER(key_pair(left->line, left->route.via), key_pair(right->line, right->route.via));
}

typedef struct {
    Id function;
    Cost cost;
    bool holds_most;
} Largest;

/* The leaf, or with `of_entries` the entry, that holds the largest part of one call's cost. */
static Largest find_largest(const Profile *profile, const Spending *first, const Spending *end,
                            bool of_entries) {
    Cost total = 0, *costs = allocate(end - first, sizeof *costs);
    Map index = {0};
    Largest largest = {.function = NONE};
    for (const Spending *one = first; one < end; one++) {
        Id function = of_entries ? one->route.entry : one->route.function;
        total += one->cost;
        if (function == NONE) continue;
        Cost cost = costs[map_intern(&index, function, index.count)] += one->cost;
        if (cost > largest.cost ||
            (cost == largest.cost && function_order(profile, function, largest.function) < 0))
            largest = (Largest){.function = function, .cost = cost};
    }
    largest.holds_most = percent_of(largest.cost, total) >= MOST_OF_A_CALL;
    map_free(&index);
    free(costs);
    return largest;
}

/* Adds the rows for one call of one line. */
static void account_for_call(const Profile *profile, const Spending *first, const Spending *end,
                             Destinations *rows) {
    Largest leaf = find_largest(profile, first, end, false),
            entry = find_largest(profile, first, end, true);
    for (const Spending *one = first; one < end; one++) {
        Route route = one->route;
        Destination row = {one->line, route.function, route.via, one->cost, NONE, 0};
        if (!leaf.holds_most)
            row.function =
                entry.holds_most && route.entry == entry.function ? route.entry : route.via;
        if (route.function == leaf.function && row.function != leaf.function) {
            row.leaf = leaf.function;
            row.leaf_cost = one->cost;
        }
        array_push(rows, row);
    }
}

static Destinations account_for_calls(Tracer *tracer) {
    Destinations rows = {0};
    array_sort(&tracer->found, by_call, NULL);
    for (size_t first = 0, end = 0; first < tracer->found.count; first = end) {
        const Spending *all = tracer->found.at;
        while (end < tracer->found.count && !by_call(all + first, all + end, NULL)) end++;
        account_for_call(tracer->selection->profile, all + first, all + end, &rows);
    }
    return rows;
}

static void merge_routes(const Profile *profile, Destinations *found) {
    Map rows = {0};
    size_t kept = 0;
    array_sort(found, costliest_first, (void *)profile);
    array_each(next, found) {
        Id row = map_intern(&rows, key_pair(next->line, next->function), kept);
        if (row == kept) {
            found->at[kept++] = *next;
            continue;
        }
        Destination *sum = &found->at[row];
        sum->cost += next->cost;
        if (sum->leaf == NONE) sum->leaf = next->leaf;
        if (sum->leaf == next->leaf) sum->leaf_cost += next->leaf_cost;
    }
    found->count = kept;
    array_sort(found, costliest_first, (void *)profile);
    map_free(&rows);
}

Destinations find_destinations(const Selection *selection, const Ids *lines) {
    const Profile *profile = selection->profile;
    if (!lines->count) return (Destinations){0};
    Tracer tracer = {.selection = selection,
                     .payers = payers_new(selection, frame_is_mine),
                     .wanted = allocate(profile->frames.count, sizeof(bool)),
                     .standard = allocate(profile->functions.count, sizeof(bool)),
                     .routes = allocate(profile->stacks.count, sizeof(Route))};
    for (Id frame = 0; frame < profile->frames.count; frame++) {
        Id own = frame_own_line(selection, frame);
        array_each(line, lines) tracer.wanted[frame] |= *line == own;
    }
    for (Id id = 0; id < profile->functions.count; id++)
        tracer.standard[id] = is_standard_library_path(function_path(profile, id));
    for (Id stack = 0; stack < profile->stacks.count; stack++) trace_stack(&tracer, stack);
    Destinations rows = account_for_calls(&tracer);
    merge_routes(profile, &rows);
    payers_free(&tracer.payers);
    free_each(tracer.wanted, tracer.standard, tracer.routes, tracer.found.at);
    map_free_each(&tracer.calls, &tracer.entries, &tracer.index);
    return rows;
}
