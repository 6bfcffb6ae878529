/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "analyse/regions.h"

#include "analyse/walk.h"

#include <string.h>

static void step(Walk *walk, void *data, Id stack) {
    const Profile *profile = data;
    Id code = profile->stacks.at[stack].code;
    if (profile->codes.at[code].kind == FUNCTION_REGION) walk_hold(walk, code);
}

static int costliest_first(const void *a, const void *b, void *unused) {
    (void)unused;
    const RegionCost *left = a, *right = b;
    return left->selected == right->selected ? strcmp(left->region->name, right->region->name)
                                             : ORDER(right->selected, left->selected);
}

RegionCosts region_costs(const Selection *selection) {
    const Profile *profile = selection->profile;
    RegionCosts rows = {0};
    if (!profile->regions.count) return rows;
    Costs costs = walk_inclusive(selection, profile->codes.count, step, (void *)profile);
    array_each(region, &profile->regions) if (costs.at[region->code] ||
                                              (region->count && !selection->filtered))
        array_push(&rows, (RegionCost){region, costs.at[region->code]});
    array_sort(&rows, costliest_first, NULL);
    array_free(&costs);
    return rows;
}
