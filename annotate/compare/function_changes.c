/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "analyse/functions.h"
#include "compare/changes.h"

static int by_change(const void *left, const void *right, void *unused) {
    (void)unused;
    const FunctionChange *a = left, *b = right;
    int order = change_order(a->self, b->self);
    return order ? order : ORDER(a->routine, b->routine);
}

FunctionChanges function_changes(const Comparison *comparison) {
    FunctionChanges changes = {0};
    Id *row_of = allocate_ids(comparison->routines.count);
    for (Side side = BEFORE; side < SIDES; side++) {
        FunctionCosts costs = function_costs(comparison->side[side]->profile);
        array_each(cost, &costs) {
            Id routine = comparison->routine_of[side][cost->function];
            if (row_of[routine] == NONE) {
                row_of[routine] = (Id)changes.count;
                array_push(&changes, (FunctionChange){.routine = routine});
            }
            FunctionChange *change = &changes.at[row_of[routine]];
            change->self[side] = cost->self;
            change->inclusive[side] = cost->inclusive;
            change->calls[side] = cost->calls;
        }
        array_free(&costs);
    }
    free(row_of);
    array_sort(&changes, by_change, NULL);
    return changes;
}
