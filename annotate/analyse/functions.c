/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "analyse/functions.h"

#include "analyse/charge.h"
#include "analyse/walk.h"

#include <string.h>

uint64_t *function_calls(const Selection *selection) {
    const Profile *profile = selection->profile;
    const bool *counted = selection->counted;
    uint64_t *calls = allocate(profile->functions.count, sizeof *calls);
    for (Id id = 0; id < profile->stacks.count; id++)
        if (counted[id] && profile->stacks.at[id].entered != ENTERED_CONTINUING)
            calls[stack_function(profile, id)] += profile->stacks.at[id].calls;
    array_each(call, &profile->folded_calls) {
        if (counted[call->to]) calls[stack_function(profile, call->to)] += call->calls;
    }
    if (selection->filtered) return calls;
    array_each(region, &profile->regions) {
        calls[profile->codes.at[region->code].function] = region->count;
    }
    return calls;
}

/* Outside cycles a foreign file states inclusive costs exactly, which estimated stacks do not. */
static void use_stated_costs(const Selection *selection, FunctionCost *rows) {
    const Profile *profile = selection->profile;
    Cost *stated = allocate(profile->functions.count, sizeof *stated), total = selection->total;
    Id *only_code = allocate_ids(profile->functions.count);
    bool *inexact = allocate(profile->functions.count, sizeof *inexact);
    array_each(code, &profile->codes) {
        Id *first = &only_code[code->function];
        if (*first == NONE) *first = code - profile->codes.at;
        inexact[code->function] |= code->number != NONE || code->kind != FUNCTION_CODE ||
                                   code->symbol != profile->codes.at[*first].symbol;
    }
    array_each(call, &selection->event->stated_calls) {
        Id caller = profile->codes.at[profile->sites.at[call->site].code].function;
        inexact[caller] |=
            call->in_cycle || call->cost > total - rows[caller].self - stated[caller];
        if (!inexact[caller]) stated[caller] += call->cost;
    }
    for (Id id = 0; id < profile->functions.count; id++)
        if (!inexact[id]) rows[id].inclusive = rows[id].self + stated[id];
    free(stated);
    free(only_code);
    free(inexact);
}

static void add_inclusive(const Selection *selection, FunctionCost *rows) {
    const Profile *profile = selection->profile;
    Id *keys = allocate_ids(profile->frames.count);
    for (Id frame = 0; frame < profile->frames.count; frame++)
        if (frame_is_shown(selection, frame)) keys[frame] = profile->frames.at[frame].function;
    Costs costs = inclusive_by_frame(selection, keys, profile->functions.count);
    for (Id id = 0; id < profile->functions.count; id++)
        rows[id].inclusive = costs.at[id] > rows[id].self ? costs.at[id] : rows[id].self;
    array_free(&costs);
    free(keys);
    if (profile->estimated && !selection->filtered && !selection->hiding)
        use_stated_costs(selection, rows);
}

static int costliest_first(const void *a, const void *b, void *data) {
    const FunctionCost *left = a, *right = b;
    const Profile *profile = data;
    int order = ORDER(right->self, left->self);
    if (!order) order = ORDER(right->inclusive, left->inclusive);
    return order ? order : function_order(profile, left->function, right->function);
}

static FunctionCosts costs_of_functions(const Selection *selection, bool inclusive) {
    const Profile *profile = selection->profile;
    FunctionCost *rows = allocate(profile->functions.count, sizeof *rows);
    Cost *self = charge_shown_frames(selection), *own = charge_frames(selection, frame_is_mine);
    for (Id frame = 0; frame < profile->frames.count; frame++) {
        rows[profile->frames.at[frame].function].self += self[frame];
        rows[profile->frames.at[frame].function].own += own[frame];
    }
    free(self);
    free(own);
    uint64_t *calls = function_calls(selection);
    if (inclusive) add_inclusive(selection, rows);
    FunctionCosts result = {rows, 0, profile->functions.count};
    for (Id id = 0; id < profile->functions.count; id++) {
        rows[id].function = id;
        rows[id].calls = calls[id];
        if (rows[id].self || rows[id].own || rows[id].inclusive) rows[result.count++] = rows[id];
    }
    free(calls);
    array_sort(&result, costliest_first, (void *)profile);
    return result;
}

FunctionCosts function_costs(const Selection *selection) {
    return costs_of_functions(selection, true);
}

FunctionCosts function_self_costs(const Selection *selection) {
    return costs_of_functions(selection, false);
}
