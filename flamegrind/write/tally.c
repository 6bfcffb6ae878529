/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "write/tally.h"

#include "track/counters.h"
#include "track/enter.h"
#include "track/shorten.h"
#include "track/timeline.h"

static FunctionTotals *totals_of(Tally *tally, const Function *function) {
    FunctionTotals *totals = tally_function(tally, function);
    if (totals) return totals;
    totals = arena_take(&tally->arena, sizeof *totals);
    totals->counts = arena_take(&tally->arena, function->slots.count * sizeof(uint64_t));
    totals->by_site = arena_take(&tally->arena, (function->site_count + 1) * sizeof(SiteTotals *));
    return tally->by_function[function->number] = totals;
}

static SiteTotals *site_totals(Tally *tally, Function *function, Site *site) {
    FunctionTotals *owner = totals_of(tally, site ? site->function : function);
    SiteTotals **known = &owner->by_site[site ? site->index : 0];
    if (*known) return *known;
    SiteTotals *totals = arena_take(&tally->arena, sizeof *totals);
    *totals = (SiteTotals){.next = owner->sites, .site = site};
    owner->sites = *known = totals;
    if (site) function_will_run(site->function, site->offset, site->offset + 1);
    return totals;
}

static CallTotals *call_totals(Tally *tally, Function *caller, Site *site, Function *callee) {
    SiteTotals *from = site_totals(tally, caller, site);
    CallTotals *first = from->calls;
    if (first && first->callee == callee) return first;
    CallTotals *calls = first ? table_get(&tally->calls, (uintptr_t)from, (uintptr_t)callee) : NULL;
    if (calls) return calls;

    calls = arena_take(&tally->arena, sizeof *calls);
    *calls = (CallTotals){.next = first ? first->next : NULL, .callee = callee};
    *(first ? &first->next : &from->calls) = calls;
    if (first) table_put(&tally->calls, (uintptr_t)from, (uintptr_t)callee, calls);
    return calls;
}

static void add_calls(Tally *tally, ThreadTotals *thread, const Context *from, Site *site,
                      const Context *to, uint64_t count) {
    if (to->is_muted) return;
    if (to->parent == from && to->site == site) {
        thread->contexts[to->index].calls += count;
    } else {
        *LIST_ADD(thread->folded) = (FoldedCalls){from, to, site, count};
        thread->contexts[from->index].is_kept = true;
        if (from->function && !to->function->is_stub)
            call_totals(tally, from->function, site, to->function)->count += count;
    }
    thread->contexts[to->index].is_kept = true;
}

static void add_transfers(Tally *tally, ThreadTotals *thread, const Context *from, Site *site,
                          How how, const Context *to, uint64_t count) {
    if (is_mere_jump(from, to, how)) return;
    bool is_jump = how == HOW_TAIL || how == HOW_GOING_ON;
    if (is_jump && from->function->passes_through && from->parent->function &&
        !from->is_shortened) {
        if (to == from->parent) return; /* a jump table's retpoline */
        site = from->site;
        from = from->parent;
    }
    add_calls(tally, thread, from, site, to, count);
}

static bool is_charged_to_caller(const Context *context) {
    return context->function->is_stub && context->site;
}

typedef struct Summing {
    Tally *tally;
    ThreadTotals *thread;
    Context *context;
    uint64_t instructions;
} Summing;

static void add_direct_calls(const Summing *summing, Site *site, uint64_t count) {
    Context *from = summing->context;
    const uint64_t *link = counter_find(from, site->link_slot);
    if (!link) {
        /* The budget had no room for the link, so the function's stand-in has it. */
        from =
            context_find_past_budget(summing->thread->thread->tree, from->function, from->is_muted);
        link = from ? counter_find(from, site->link_slot) : NULL;
    }
    const Context *to = link ? (const Context *)(uintptr_t)*link : NULL;
    if (to) add_transfers(summing->tally, summing->thread, from, site, site->how, to, count);
}

static void sum_counters(void *state, uint32_t first, uint64_t *words, uint32_t count) {
    Summing *summing = state;
    const Context *context = summing->context;
    const Slot *slots = context->function->slots.items + first;
    FunctionTotals *totals = tally_function(summing->tally, context->function);
    for (uint32_t i = 0; i < count; i++) {
        if (!words[i] || slots[i].kind == SLOT_LINK) continue;
        if (slots[i].site) add_direct_calls(summing, slots[i].site, words[i]);
        if (context->is_muted) continue;
        totals->counts[first + i] += words[i];
        if (is_charged_to_caller(context)) totals->charged[first + i] += words[i];
        summing->instructions += words[i] * slots[i].instructions;
    }
}

static void sum_context(Tally *tally, ThreadTotals *thread, Context *context) {
    Function *function = context->function;
    FunctionTotals *totals = totals_of(tally, function);
    if (function->is_stub && !totals->charged)
        totals->charged = arena_take(&tally->arena, function->slots.count * sizeof(uint64_t));
    Summing summing = {tally, thread, context, 0};
    counters_visit(context, sum_counters, &summing);
    thread->contexts[context->index].inclusive = summing.instructions;
    if (summing.instructions && is_charged_to_caller(context))
        site_totals(tally, context->site->function, context->site)->self.of[EVENT_INSTRUCTIONS] +=
            summing.instructions;
}

static void add_charge(Tally *tally, ThreadTotals *thread, const Charge *charge) {
    EventId event = charge->event;
    uint64_t amount = event_in_unit(event, charge->amount);
    if (!amount) return;
    site_totals(tally, charge->site->function, charge->site)->self.of[event] += amount;
    tally->total.of[event] += amount;
    for (const Context *context = charge->context; context; context = context->parent) {
        ContextTotals *totals = &thread->contexts[context->index];
        if (!totals->has_charges)
            table_put(&tally->charges, (uintptr_t)context, 0,
                      arena_take(&tally->arena, sizeof(Cost)));
        totals->has_charges = totals->is_kept = true;
        ((Cost *)table_get(&tally->charges, (uintptr_t)context, 0))->of[event] += amount;
    }
}

static void sum_self_costs(Tally *tally, ThreadTotals *thread) {
    const Tree *tree = thread->thread->tree;
    for (size_t i = 1; i < tree->contexts.count; i++) {
        Context *context = tree->contexts.items[i];
        thread->contexts[i].is_fenced = thread->contexts[context->parent->index].is_fenced ||
                                        !context->function || context->how == HOW_SIGNAL ||
                                        context->is_muted != context->parent->is_muted;
        if (context->function) sum_context(tally, thread, context);
    }
    for (size_t i = 0; i < tree->edges.count; i++) {
        const Edge *edge = tree->edges.items[i];
        if (edge->count)
            add_transfers(tally, thread, edge->from, edge->site, edge->how, edge->to, edge->count);
    }
    for (size_t i = 0; i < tree->charges.count; i++)
        add_charge(tally, thread, tree->charges.items[i]);
}

static void keep_timeline_contexts(ThreadTotals *thread) {
    for (size_t i = 0; i < timeline.count; i++) {
        const Moment *moment = &timeline.moments[i];
        if (moment->owner == thread->thread->number && moment_has_context(moment))
            thread->contexts[moment->context->index].is_kept = true;
    }
}

static bool is_outermost(const Context *context, const ContextTotals *totals) {
    if (context->function && !context->function->group_size && !totals->is_fenced) return true;
    for (const Context *above = context->parent; above; above = above->parent)
        if (context->function ? above->function == context->function : above->how == HOW_GAP)
            return false;
    return true;
}

/* Adds a context to the call record that leads to it in the callgrind body. */
static void add_to_call(Tally *tally, const Context *context, const ContextTotals *totals) {
    Function *callee = context->how == HOW_GAP ? &tally->shortened : context->function;
    if (!callee) return;
    totals_of(tally, callee)->label.number = 1;
    Function *caller = context->is_shortened ? &tally->shortened : context->parent->function;
    if (!caller || context->how == HOW_GOING_ON) return;
    if (callee->is_stub && is_charged_to_caller(context)) return;
    bool has_cost = is_outermost(context, totals);
    if (context->is_shortened && !has_cost) return;
    CallTotals *calls = call_totals(tally, caller, context->site, callee);
    calls->count += totals->calls;
    if (!has_cost) return;
    calls->inclusive.of[EVENT_INSTRUCTIONS] += totals->inclusive;
    if (totals->has_charges)
        cost_add(&calls->inclusive, table_get(&tally->charges, (uintptr_t)context, 0));
}

/* Children come after their parents, so one backward pass does it. */
static void sum_inclusive_costs(Tally *tally, ThreadTotals *thread) {
    const Tree *tree = thread->thread->tree;
    for (size_t i = tree->contexts.count - 1; i > 0; i--) {
        ContextTotals *totals = &thread->contexts[i];
        totals->is_kept |= totals->inclusive != 0;
        if (!totals->is_kept) continue;
        const Context *context = tree->contexts.items[i];
        ContextTotals *parent = &thread->contexts[context->parent->index];
        parent->inclusive += totals->inclusive;
        parent->is_kept = true;
        add_to_call(tally, context, totals);
    }
    tally->total.of[EVENT_INSTRUCTIONS] += thread->contexts[0].inclusive;
}

void tally_build(Tally *tally, const Thread *only) {
    tally->by_function =
        arena_take(&tally->arena, (all_functions.count + 1) * sizeof(FunctionTotals *));
    tally->shortened = (Function){.symbol = "[shortened]"};
    for (size_t i = 0; i < known_threads.count; i++) {
        const Thread *thread = known_threads.items[i];
        if (only && thread != only) continue;
        ThreadTotals *totals = LIST_ADD(tally->threads);
        size_t size = thread->tree->contexts.count * sizeof *totals->contexts;
        *totals = (ThreadTotals){thread, arena_take(&tally->arena, size), {0}};
        sum_self_costs(tally, totals);
        keep_timeline_contexts(totals);
        sum_inclusive_costs(tally, totals);
    }
    for (size_t i = 0; i < all_functions.count; i++) {
        Function *function = all_functions.items[i];
        FunctionTotals *totals = tally_function(tally, function);
        if (!totals || !totals->label.number) continue;
        *LIST_ADD(tally->functions) = function;
        totals->label.number = (uint32_t)tally->functions.count;
    }
    FunctionTotals *shortened = tally_function(tally, &tally->shortened);
    if (shortened) shortened->label.number = (uint32_t)tally->functions.count + 1;
}

void tally_release(Tally *tally) {
    for (size_t i = 0; i < tally->threads.count; i++) LIST_RELEASE(tally->threads.items[i].folded);
    LIST_RELEASE(tally->threads);
    LIST_RELEASE(tally->functions);
    table_release(&tally->calls);
    table_release(&tally->labels);
    table_release(&tally->charges);
    arena_release(&tally->arena);
}

Label *tally_label(Tally *tally, const void *thing) {
    Label *label = table_get(&tally->labels, (uintptr_t)thing, 0);
    if (label) return label;
    label = arena_take(&tally->arena, sizeof *label);
    table_put(&tally->labels, (uintptr_t)thing, 0, label);
    return label;
}

bool tally_number_file(Tally *tally, const SourceFile *file) {
    Label *label = tally_label(tally, file);
    if (label->number) return false;
    label->number = ++tally->file_count;
    return true;
}

const ThreadTotals *tally_thread(const Tally *tally, uint32_t number) {
    for (size_t i = 0; i < tally->threads.count; i++)
        if (tally->threads.items[i].thread->number == number) return &tally->threads.items[i];
    return NULL;
}

static void count_instructions(void *state, uint32_t first, uint64_t *words, uint32_t count) {
    Summing *summing = state;
    const Slot *slots = summing->context->function->slots.items + first;
    for (uint32_t i = 0; i < count; i++) summing->instructions += words[i] * slots[i].instructions;
}

uint64_t tree_instructions(const Tree *tree) {
    Summing summing = {0};
    for (size_t i = 0; i < tree->contexts.count; i++) {
        summing.context = tree->contexts.items[i];
        if (!summing.context->is_muted)
            counters_visit(summing.context, count_instructions, &summing);
    }
    return summing.instructions;
}

void tally_instructions(const Tally *tally, const Function *function, InstructionList *list) {
    const FunctionTotals *totals = tally_function(tally, function);
    list->count = 0;
    for (size_t i = 0; i < function->slots.count; i++) {
        const Slot *slot = &function->slots.items[i];
        if (slot->kind != SLOT_BLOCK || !totals->counts[i]) continue;
        uint64_t count = totals->counts[i] - (totals->charged ? totals->charged[i] : 0);
        uint64_t address = function->address + (uint64_t)slot->block->offset;
        for (unsigned j = 0; j < slot->block->count; address += slot->block->lengths[j++])
            *LIST_ADD(*list) = (Instruction){address, count, NULL};
    }
    for (const SiteTotals *site = totals->sites; site; site = site->next)
        if (site->site)
            *LIST_ADD(*list) =
                (Instruction){function->address + (uint64_t)site->site->offset, 0, site};
    LIST_SORT(*list);

    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        Instruction next = list->items[i];
        if (!kept || list->items[kept - 1].address != next.address) {
            list->items[kept++] = next;
            continue;
        }
        list->items[kept - 1].count += next.count;
        if (next.site) list->items[kept - 1].site = next.site;
    }
    list->count = kept;
}
