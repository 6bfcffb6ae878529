/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "analyse/functions.h"
#include "compare/changes.h"

static int by_change(const void *left, const void *right, void *unused) {
    (void)unused;
    const FunctionChange *a = left, *b = right;
    int order = change_order(a->self, b->self);
    return order ? order : ORDER(a->match, b->match);
}

/* A function may be called on a side where it costs nothing, as in allocations. */
static void add_calls(const Comparison *comparison, Side side, FunctionChanges *changes) {
    uint64_t *calls = function_calls(comparison->side[side]->selection);
    array_each(change, changes) {
        Id function = comparison->matches.at[change->match].function[side];
        if (function != NONE) change->calls[side] = calls[function];
    }
    free(calls);
}

FunctionChanges function_changes(const Comparison *comparison) {
    FunctionChanges changes = {0};
    Id *row_of = allocate_ids(comparison->matches.count);
    for (Side side = BEFORE; side < SIDES; side++) {
        FunctionCosts costs = function_costs(comparison->side[side]->selection);
        array_each(cost, &costs) {
            Id match = comparison->match_of[side][cost->function];
            if (row_of[match] == NONE) {
                row_of[match] = (Id)changes.count;
                array_push(&changes, (FunctionChange){.match = match});
            }
            FunctionChange *change = &changes.at[row_of[match]];
            change->self[side] = cost->self;
            change->inclusive[side] = cost->inclusive;
        }
        array_free(&costs);
    }
    free(row_of);
    for (Side side = BEFORE; side < SIDES; side++) add_calls(comparison, side, &changes);
    array_sort(&changes, by_change, NULL);
    return changes;
}
