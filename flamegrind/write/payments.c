/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "write/payments.h"

#include "track/counters.h"
#include "track/mishaps.h"

static void add_mishap(Tally *tally, const Function *function, Mishap mishap) {
    uint64_t key = (uint64_t)mishap.offset << 16 | mishap.price;
    MishapTotals *totals = table_get(&tally->mishaps, function->number, key);
    if (!totals) {
        FunctionTotals *owner = tally_function(tally, function);
        totals = arena_take(&tally->arena, sizeof *totals);
        *totals = (MishapTotals){{function->address + (uint64_t)mishap.offset, 0, mishap.price},
                                 owner->mishaps};
        table_put(&tally->mishaps, function->number, key, owner->mishaps = totals);
    }
    totals->payment.count += mishap.count;
}

bool sum_payments(Tally *tally, Context *context, bool is_callers, Cost *self) {
    static UsedSlots used;
    bool has_any = false;
    counters_list(context, &used);
    for (const UsedSlot *it = used.items; it < used.items + used.count; it++) {
        const Slot *slot = &context->function->slots.items[it->slot];
        if (slot->kind != SLOT_BLOCK) continue;
        for (unsigned i = 0; i < slot->instructions; i++)
            cost_add_price(self, block_prices(slot->block)[i], *it->word);
        has_any = true;
    }
    EACH_MISHAP(word, context) {
        Mishap mishap = mishap_in(*word);
        if (!mishap.count) continue;
        cost_add_price(self, mishap.price, mishap.count);
        if (!is_callers) add_mishap(tally, context->function, mishap);
        has_any = true;
    }
    return has_any;
}

void tally_payments(const Tally *tally, const Function *function, PaymentList *list) {
    const FunctionTotals *totals = tally_function(tally, function);
    list->count = 0;
    for (size_t i = 0; code_is_priced && totals->slots && i < function->slots.count; i++) {
        const Block *block = function->slots.items[i].block;
        if (function->slots.items[i].kind != SLOT_BLOCK || !totals->slots[i].count) continue;
        uint64_t count = totals->slots[i].count - (totals->charged ? totals->charged[i] : 0);
        uint64_t address = function->address + (uint64_t)block->offset;
        for (unsigned j = 0; j < block->count; address += block->lengths[j++])
            if (block_prices(block)[j])
                *LIST_ADD(*list) = (Payment){address, count, block_prices(block)[j]};
    }
    for (const MishapTotals *it = totals->mishaps; it; it = it->next)
        *LIST_ADD(*list) = it->payment;
    LIST_SORT(*list);
}
