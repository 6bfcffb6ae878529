/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "analyse/destinations.h"

#include "analyse/charge.h"

#include <string.h>

/* How a stack in library code was reached from your code. */
typedef struct {
    Id function, via;
} Route;

typedef struct {
    const Selection *selection;
    Payers payers;
    bool *wanted; /* per frame */
    Route *routes;
    Destinations found; /* one per line, function and via */
    Map pairs, index;
} Tracer;

static void add(Tracer *tracer, Id payer, Route route, Cost cost) {
    if (payer == NONE || !tracer->wanted[payer] || route.function == NONE || !cost) return;
    Id line = frame_own_line(tracer->selection, payer), fresh = tracer->found.count;
    Id pair = map_intern(&tracer->pairs, key_pair(line, route.function), tracer->pairs.count);
    Id id = map_intern(&tracer->index, key_pair(pair, route.via), fresh);
    if (id == fresh) array_push(&tracer->found, (Destination){line, route.function, route.via, 0});
    tracer->found.at[id].cost += cost;
}

/* The first shown function that is inlined into `payer` on the way to `frame`, or NONE. */
static Id inlined_below(const Selection *selection, Id payer, Id frame) {
    Id function = NONE;
    for (; frame != payer; frame = selection->profile->frames.at[frame].inlined_into)
        if (frame_is_shown(selection, frame))
            function = selection->profile->frames.at[frame].function;
    return function;
}

static Route route_to(const Tracer *tracer, Id id) {
    const Profile *profile = tracer->selection->profile;
    const Stack *stack = &profile->stacks.at[id];
    Id site = profile->sites.at[stack->site].frame, payer = tracer->payers.within[site];
    Id callee = stack_function(profile, id);
    const Function *functions = profile->functions.at;
    Route route = tracer->routes[stack->parent];
    if (payer != NONE) route.function = route.via = inlined_below(tracer->selection, payer, site);
    if (tracer->selection->hidden[callee] || functions[callee].kind != FUNCTION_CODE) return route;
    Id own_object = functions[profile->frames.at[tracer->payers.inherited[id]].function].object;
    if (route.function == NONE || functions[callee].object == own_object ||
        functions[callee].object != functions[route.function].object)
        route.function = callee;
    if (route.via == NONE) route.via = callee;
    return route;
}

static void trace_stack(Tracer *tracer, Id id) {
    const Selection *selection = tracer->selection;
    Id inherited = tracer->payers.inherited[id];
    const Code *code = &selection->profile->codes.at[selection->profile->stacks.at[id].code];
    Route route = tracer->routes[id] =
        inherited != NONE && tracer->wanted[inherited] ? route_to(tracer, id) : (Route){NONE, NONE};
    Cost in_library = selection->self[id];
    if (code->has_inlines || selection->mine[code->function]) {
        each_tally(tally, &selection->costs, id) {
            each_piece(piece, selection, tally->block) {
                Id payer = tracer->payers.within[piece->frame];
                if (payer == NONE) continue;
                in_library -= tally->count * piece->weight;
                Id inlined =
                    tracer->wanted[payer] ? inlined_below(selection, payer, piece->frame) : NONE;
                add(tracer, payer, (Route){inlined, inlined}, tally->count * piece->weight);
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

static void merge_routes(const Profile *profile, Destinations *found) {
    Map rows = {0};
    size_t kept = 0;
    array_sort(found, costliest_first, (void *)profile);
    array_each(next, found) {
        Id row = map_intern(&rows, key_pair(next->line, next->function), kept);
        if (row == kept)
            found->at[kept++] = *next;
        else
            found->at[row].cost += next->cost;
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
                     .routes = allocate(profile->stacks.count, sizeof(Route))};
    for (Id frame = 0; frame < profile->frames.count; frame++) {
        Id own = frame_own_line(selection, frame);
        array_each(line, lines) tracer.wanted[frame] |= *line == own;
    }
    for (Id stack = 0; stack < profile->stacks.count; stack++) trace_stack(&tracer, stack);
    merge_routes(profile, &tracer.found);
    payers_free(&tracer.payers);
    free(tracer.wanted);
    free(tracer.routes);
    map_free(&tracer.pairs);
    map_free(&tracer.index);
    return tracer.found;
}
