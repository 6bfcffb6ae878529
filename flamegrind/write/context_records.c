/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The records for the context tree. */
#include "write/profile.h"

#include "track/counters.h"
#include "track/mishaps.h"
#include "track/region.h"

enum { PARENT_AHEAD = 6 };

/* Most of a large profile is these, so they are spelled with as few branches as can be. */
static void write_counts(Output *out, const SlotTotals *slots, const UsedSlots *used) {
    uint32_t next = 0; /* the counter that a number would stand for */
    char *at = output_reserve(out, 0);
    for (const UsedSlot *it = used->items; it < used->items + used->count; it++) {
        const SlotTotals *slot = &slots[it->slot];
        if (slot->is_link) continue;
        at = output_move_on(out, at, 2 * (size_t)LONGEST_NUMBER);
        uint32_t skipped = slot->counter - next;
        at[0] = ' ';
        at[1] = '+';
        char *after_skip = spell_number(at + 2, skipped);
        at += (after_skip - at) * (skipped != 0);
        *at = ' ';
        at = spell_number(at + 1, *it->word);
        next = slot->counter + 1;
    }
    output_commit(out, at);
}

static void put_site(Output *out, const Site *site) {
    put_char(out, ' ');
    if (site)
        put_signed(out, site->offset);
    else
        put_char(out, '-');
}

static void write_mishaps(Output *out, const Context *context) {
    const char *start = "\n#:m ";
    EACH_MISHAP(word, context) {
        Mishap mishap = mishap_in(*word);
        if (!mishap.count) continue;
        put_text(out, start);
        put_signed(out, mishap.offset);
        put_field(out, mishap.price);
        put_field(out, mishap.count);
        start = " ";
    }
}

static void write_context(Output *out, const Tally *tally, Context *context, uint64_t up,
                          uint64_t calls) {
    put_char(out, '#');
    put_char(out, ':');
    put_char(out, context->function ? 'c' : context->how == HOW_GAP ? 'g' : 'r');
    put_field(out, up);
    if (context->how == HOW_REGION) put_field(out, context->region->number);
    if (context->function) {
        const FunctionTotals *totals = tally_function(tally, context->function);
        put_field(out, totals->label.number);
        put_site(out, context->site);
        put_char(out, ' ');
        put_char(out, (char)context->how);
        put_field(out, calls);
        static UsedSlots used;
        counters_list(context, &used);
        if (!context->is_muted) write_counts(out, totals->slots, &used);
        if (!context->is_muted) write_mishaps(out, context);
    }
    put_char(out, '\n');
}

static void write_tree(Output *out, const Tally *tally, const ThreadTotals *thread,
                       uint32_t *last_number) {
    const Tree *tree = thread->thread->tree;
    thread->contexts[0].number = ++*last_number;
    put_text(out, "#:t");
    put_field(out, thread->thread->number);
    put_field(out, thread->thread->count);
    put_last_field(out, thread->thread->name);

    for (size_t i = 1; i < tree->contexts.count; i++) {
        tally_fetch_ahead(tally, tree, i);
        if (i + PARENT_AHEAD < tree->contexts.count)
            host_fetch(&thread->contexts[tree->contexts.items[i + PARENT_AHEAD]->parent->index]);
        ContextTotals *totals = &thread->contexts[i];
        if (!totals->is_kept) continue;
        Context *context = tree->contexts.items[i];
        uint64_t parent = thread->contexts[context->parent->index].number;
        bool only_toggles = context->how == HOW_REGION && !context->region->name;
        totals->number = only_toggles ? parent : ++*last_number;
        if (!only_toggles)
            write_context(out, tally, context, totals->number - parent, totals->calls);
    }
}

static void put_context(Output *out, const ThreadTotals *thread, const Context *context) {
    put_field(out, thread->contexts[context->index].number);
}

static void write_folded_calls(Output *out, const ThreadTotals *thread) {
    for (size_t i = 0; i < thread->folded.count; i++) {
        const FoldedCalls *calls = &thread->folded.items[i];
        put_text(out, "#:k");
        put_context(out, thread, calls->from);
        put_site(out, calls->site);
        put_context(out, thread, calls->to);
        put_field(out, calls->count);
        put_char(out, '\n');
    }
}

static void write_charges(Output *out, const ThreadTotals *thread) {
    const Tree *tree = thread->thread->tree;
    for (size_t i = 0; i < tree->charges.count; i++) {
        const Charge *charge = tree->charges.items[i];
        uint64_t amount = event_in_unit(charge->event, charge->amount);
        if (!amount) continue;
        put_text(out, "#:x");
        put_context(out, thread, charge->context);
        put_site(out, charge->site);
        put_field(out, event_number(charge->event));
        put_field(out, amount);
        put_char(out, '\n');
    }
}

void write_context_records(Output *out, Tally *tally) {
    uint32_t last_number = 0;
    for (size_t i = 0; i < tally->threads.count; i++) {
        const ThreadTotals *thread = &tally->threads.items[i];
        if (!thread->contexts[0].is_kept && thread->thread->is_finished) continue;
        write_tree(out, tally, thread, &last_number);
        write_folded_calls(out, thread);
        write_charges(out, thread);
    }
}
