/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "report/threads.h"

ThreadCosts thread_costs(const Selection *selection) {
    const Profile *profile = selection->profile;
    Cost *of_code = allocate(profile->codes.count, sizeof *of_code);
    for (Id stack = 0; stack < profile->stacks.count; stack++)
        if (profile->stacks.at[stack].parent == NONE)
            of_code[profile->stacks.at[stack].code] += selection->inclusive[stack];
    ThreadCosts costs = {0};
    Map by_number = {0};
    for (Id thread = 0; thread < profile->threads.count; thread++) {
        const Thread *it = &profile->threads.at[thread];
        if (!of_code[it->code] || !it->number) continue;
        Id row = map_intern(&by_number, it->number, costs.count);
        if (row >= costs.count) array_push(&costs, (ThreadCost){thread, 0});
        costs.at[row].cost += of_code[it->code];
        of_code[it->code] = 0;
    }
    map_free(&by_number);
    free(of_code);
    return costs;
}
