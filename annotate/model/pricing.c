/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "model/event.h"

static void pay(Tallies *costs, const Event *event, Priced at, uint64_t count) {
    Cost amount = at.price < event->amounts.count ? event->amounts.at[at.price] : 0;
    if (amount) array_push(&costs->tallies, (Tally){at.point, amount * count});
}

Tallies priced_tallies(const Event *counts, const Event *event) {
    const Pricing *pricing = &counts->pricing;
    const Tallies *executions = &counts->costs;
    Tallies costs = {0};
    array_reserve(&costs.tallies, 1);
    size_t next = 0;
    for (Id stack = 0; stack + 1 < executions->first.count; stack++) {
        array_push(&costs.first, (Id)costs.tallies.count);
        each_tally(tally, &event->costs, stack) array_push(&costs.tallies, *tally);
        each_tally(tally, executions, stack) {
            each_priced(priced, pricing, tally->block) pay(&costs, event, *priced, tally->count);
        }
        for (; next < pricing->mishaps.count && pricing->mishaps.at[next].stack == stack; next++)
            pay(&costs, event, pricing->mishaps.at[next].at, pricing->mishaps.at[next].count);
    }
    array_push(&costs.first, (Id)costs.tallies.count);
    return costs;
}

void pricing_free(Pricing *pricing) {
    free_each(pricing->instructions.at, pricing->ends.at, pricing->mishaps.at);
}
