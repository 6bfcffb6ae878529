/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "write/tally.h"

#include "track/counters.h"
#include "track/enter.h"
#include "track/shorten.h"
#include "track/timeline.h"
#include "write/payments.h"

/* A large tree lies far outside the processor's caches, so each pass asks for memory this many
 * items before it needs it. */
enum { AHEAD = 8, QUEUE = 16, SLOTS_FETCHED = 16 };

typedef struct Transfers {
    const Context *from, *to;
    const Site *site;
    uint64_t count;
} Transfers;

typedef struct Summing {
    Tally *tally;
    ThreadTotals *thread;
    UsedSlots used;
    Transfers queue[QUEUE]; /* through links, waiting for `to` to be fetched */
    size_t queued;
} Summing;

static bool is_passed_over(const Function *function) {
    return function && (function->is_stub || (function->triggers & IS_SKIPPED));
}

/* The call that takes the cost of a stub's or a skipped function's context, or NULL. */
static const Site *paying_site(const Context *context) {
    const Site *site = NULL;
    for (; is_passed_over(context->function) && context->site; context = context->parent)
        site = context->site;
    return site;
}

static SlotTotals *slot_totals(Tally *tally, const Function *function) {
    FunctionTotals *totals = tally_function(tally, function);
    if (totals->slots) return totals->slots;
    size_t count = function->slots.count;
    totals->slots = arena_take(&tally->arena, count * sizeof *totals->slots);
    if (is_passed_over(function))
        totals->charged = arena_take(&tally->arena, count * sizeof *totals->charged);
    for (size_t i = 0; i < count; i++) {
        const Slot *slot = &function->slots.items[i];
        totals->slots[i] = (SlotTotals){.site = slot->kind == SLOT_LINK ? NULL : slot->site,
                                        .link_slot = slot->site ? slot->site->link_slot : NO_SLOT,
                                        .instructions = slot->instructions,
                                        .is_link = slot->kind == SLOT_LINK};
    }
    return totals->slots;
}

static SiteTotals *site_totals(Tally *tally, const Function *function, const Site *site) {
    if (!site) {
        SiteTotals **siteless = &tally_function(tally, function)->siteless;
        return *siteless ? *siteless : (*siteless = arena_take(&tally->arena, sizeof **siteless));
    }
    SiteTotals *totals = &tally->by_site[site->number];
    if (totals->site) return totals;
    FunctionTotals *owner = tally_function(tally, site->function);
    *totals = (SiteTotals){.next = owner->sites, .site = site};
    function_will_run(site->function, site->offset, site->offset + 1);
    return owner->sites = totals;
}

static CallTotals *call_totals(Tally *tally, const Function *caller, const Site *site,
                               const Function *callee) {
    CallTotals *first = &site_totals(tally, caller, site)->calls;
    if (!first->callee) first->callee = callee;
    if (first->callee == callee) return first;
    CallTotals *calls = table_get(&tally->calls, (uintptr_t)first, (uintptr_t)callee);
    if (calls) return calls;

    calls = arena_take(&tally->arena, sizeof *calls);
    *calls = (CallTotals){.next = first->next, .callee = callee};
    table_put(&tally->calls, (uintptr_t)first, (uintptr_t)callee, calls);
    return first->next = calls;
}

/* The record of the calls from `site` in `from`. */
static CallTotals *calls_from(Tally *tally, const Context *from, const Site *site,
                              const Function *callee) {
    const Site *payer = from->function->is_stub ? NULL : paying_site(from);
    return call_totals(tally, from->function, payer ? payer : site, callee);
}

static void add_calls(Tally *tally, ThreadTotals *thread, Transfers calls) {
    const Context *from = calls.from, *to = calls.to;
    if (to->is_muted) return;
    if (to->parent == from && to->site == calls.site) {
        thread->contexts[to->index].calls += calls.count;
    } else {
        *LIST_ADD(thread->folded) = (FoldedCalls){from, to, calls.site, calls.count};
        thread->contexts[from->index].is_kept = true;
        if (from->function && !is_passed_over(to->function))
            calls_from(tally, from, calls.site, to->function)->count += calls.count;
    }
    thread->contexts[to->index].is_kept = true;
}

static void add_transfers(Tally *tally, ThreadTotals *thread, Transfers transfers, How how) {
    const Context *from = transfers.from;
    if (is_mere_jump(from, transfers.to, how)) return;
    bool is_jump = how == HOW_TAIL || how == HOW_GOING_ON;
    if (is_jump && from->function->passes_through && from->parent->function &&
        !from->is_shortened) {
        if (transfers.to == from->parent) return; /* a jump table's retpoline */
        transfers.site = from->site;
        transfers.from = from->parent;
    }
    add_calls(tally, thread, transfers);
}

/* Takes the oldest from the queue, to make room. With no `from`, it adds nothing. */
static void enqueue(Summing *summing, Transfers transfers) {
    Transfers *place = &summing->queue[summing->queued++ % QUEUE], oldest = *place;
    *place = transfers;
    host_fetch(transfers.to);
    host_fetch(transfers.site);
    const Context *soon = summing->queue[(summing->queued + QUEUE / 4) % QUEUE].to;
    if (soon) host_fetch(&summing->thread->contexts[soon->index]);
    if (oldest.from) add_transfers(summing->tally, summing->thread, oldest, oldest.site->how);
}

/* Of `count` calls that a site's blocks counted, those that its diversions have not accounted for.
 */
static uint64_t without_diverted(Tally *tally, const Context *from, const Site *site,
                                 uint64_t count) {
    uint64_t *diverted = table_get(&tally->diverted, (uintptr_t)from, (uintptr_t)site);
    if (!diverted) return count;
    uint64_t taken = *diverted < count ? *diverted : count;
    *diverted -= taken;
    return count - taken;
}

static void add_linked_calls(Summing *summing, Context *from, const SlotTotals *slot,
                             uint64_t count) {
    const Site *site = slot->site;
    uint32_t link_slot = slot->link_slot;
    const uint64_t *link = counter_find(from, link_slot);
    if (!link) {
        /* The budget had no room for the link, so the function's stand-in has it. */
        from =
            context_find_past_budget(summing->thread->thread->tree, from->function, from->is_muted);
        link = from ? counter_find(from, link_slot) : NULL;
    }
    if (!link || !*link) return;
    if (from->has_diversions) count = without_diverted(summing->tally, from, site, count);
    if (count) enqueue(summing, (Transfers){from, (const Context *)(uintptr_t)*link, site, count});
}

static void charge_to_caller(Summing *summing, const Context *context, uint64_t instructions) {
    const Site *payer = paying_site(context);
    if (!payer) return;
    uint64_t *charged = tally_function(summing->tally, context->function)->charged;
    for (size_t i = 0; i < summing->used.count; i++)
        charged[summing->used.items[i].slot] += *summing->used.items[i].word;
    site_totals(summing->tally, NULL, payer)->self.instructions += instructions;
}

static void sum_context(Summing *summing, Context *context) {
    SlotTotals *slots = slot_totals(summing->tally, context->function);
    counters_list(context, &summing->used);
    uint64_t instructions = 0, reported = context->is_muted ? 0 : UINT64_MAX;
    const UsedSlot *end = summing->used.items + summing->used.count;
    for (const UsedSlot *it = summing->used.items; it < end; it++) {
        /* A link is summed too, which is harmless and saves a branch. */
        SlotTotals *slot = &slots[it->slot];
        slot->count += *it->word & reported;
        instructions += (*it->word & reported) * slot->instructions;
        if (slot->site) add_linked_calls(summing, context, slot, *it->word);
    }
    summing->thread->contexts[context->index].inclusive = instructions;
    if (instructions) charge_to_caller(summing, context, instructions);
}

static void note_diversion(Tally *tally, const Edge *edge) {
    /* While the link is 0, nothing else counts the site's calls. */
    if (!*counter_find(edge->from, edge->site->link_slot)) return;
    uint64_t *diverted = table_get(&tally->diverted, (uintptr_t)edge->from, (uintptr_t)edge->site);
    if (!diverted) {
        diverted = arena_take(&tally->arena, sizeof *diverted);
        table_put(&tally->diverted, (uintptr_t)edge->from, (uintptr_t)edge->site, diverted);
    }
    *diverted += edge->count;
}

static void sum_edges(Tally *tally, ThreadTotals *thread) {
    const Tree *tree = thread->thread->tree;
    for (size_t i = 0; i < tree->edges.count; i++) {
        Edge *const *edges = tree->edges.items + i;
        if (i + 2 * (size_t)AHEAD < tree->edges.count) {
            host_fetch(edges[2 * (size_t)AHEAD]);
            host_fetch(edges[AHEAD]->from);
            host_fetch(edges[AHEAD]->to);
        }
        const Edge *edge = *edges;
        if (!edge->count) continue;
        add_transfers(tally, thread, (Transfers){edge->from, edge->to, edge->site, edge->count},
                      edge->how);
        if (edge->is_diversion) note_diversion(tally, edge);
    }
}

static Cost *made(Tally *tally, Cost **cost) {
    if (*cost) return *cost;
    if (!tally->spare_costs.count) return *cost = arena_take(&tally->arena, sizeof **cost);
    *cost = tally->spare_costs.items[--tally->spare_costs.count];
    **cost = (Cost){0};
    return *cost;
}

static void add_charge(Tally *tally, ThreadTotals *thread, const Charge *charge) {
    EventId event = charge->event;
    uint64_t amount = event_in_unit(event, charge->amount);
    if (!amount) return;
    const Context *context = charge->context;
    const Site *site = paying_site(context) ? paying_site(context) : charge->site;
    made(tally, &site_totals(tally, site->function, site)->self.others)->of[event] += amount;
    made(tally, &thread->others[context->index])->of[event] += amount;
}

static void add_prices(Tally *tally, ThreadTotals *thread, Context *context) {
    if (!context->function || context->is_muted) return;
    const Site *payer = paying_site(context);
    Cost self = {0};
    if (!sum_payments(tally, context, payer != NULL, &self)) return;
    cost_add(made(tally, &thread->others[context->index]), &self);
    if (payer) cost_add(made(tally, &site_totals(tally, NULL, payer)->self.others), &self);
}

/* Hands a finished context's other events to its parent. */
static void pass_up(Tally *tally, Cost *cost, Cost **parent) {
    if (*parent) {
        cost_add(*parent, cost);
        *LIST_ADD(tally->spare_costs) = cost;
    } else {
        *parent = cost;
    }
}

void tally_fetch_ahead(const Tally *tally, const Tree *tree, size_t index) {
    counters_fetch_ahead(tree, index);
    if (index + AHEAD >= tree->contexts.count) return;
    const Function *far = tree->contexts.items[index + AHEAD]->function;
    const Function *near = tree->contexts.items[index + AHEAD / 2]->function;
    if (far) host_fetch(tally_function(tally, far));
    const SlotTotals *slots = near ? tally_function(tally, near)->slots : NULL;
    for (size_t i = 0; slots && i < near->slots.count && i < SLOTS_FETCHED; i += 2)
        host_fetch(slots + i);
}

static void sum_self_costs(Tally *tally, ThreadTotals *thread) {
    const Tree *tree = thread->thread->tree;
    sum_edges(tally, thread);
    Summing summing = {.tally = tally, .thread = thread};
    for (size_t i = 1; i < tree->contexts.count; i++) {
        tally_fetch_ahead(tally, tree, i);
        if (tree->contexts.items[i]->function) sum_context(&summing, tree->contexts.items[i]);
    }
    for (size_t i = 0; i < QUEUE; i++) enqueue(&summing, (Transfers){0});
    LIST_RELEASE(summing.used);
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

/* Adds a context to the call record that leads to it in the callgrind body. */
static void add_to_call(Tally *tally, const Context *context, const ContextTotals *totals,
                        const Cost *others) {
    Function *callee = context->how == HOW_GAP ? &tally->shortened : context->function;
    if (!callee) return;
    tally_function(tally, callee)->label.number = 1;
    Function *caller = context->is_shortened ? &tally->shortened : context->parent->function;
    if (!caller || context->how == HOW_GOING_ON) return;
    if (paying_site(context)) return;
    bool has_cost = !context->is_repeat;
    if (context->is_shortened && !has_cost) return;
    CallTotals *calls = context->is_shortened
                            ? call_totals(tally, caller, context->site, callee)
                            : calls_from(tally, context->parent, context->site, callee);
    calls->count += totals->calls;
    if (!has_cost) return;
    calls->inclusive.instructions += totals->inclusive;
    if (others) cost_add(made(tally, &calls->inclusive.others), others);
}

static void fetch_behind(const Tally *tally, const ThreadTotals *thread, size_t index) {
    if (index <= 3 * (size_t)AHEAD) return;
    Context *const *contexts = thread->thread->tree->contexts.items;
    const Context *far = contexts[index - 3 * (size_t)AHEAD],
                  *middle = contexts[index - 2 * (size_t)AHEAD], *near = contexts[index - AHEAD];
    host_fetch(far);
    host_fetch(&far->index);
    host_fetch(&middle->parent->function);
    host_fetch(&middle->parent->index);
    host_fetch(middle->site);
    host_fetch(middle->function);
    host_fetch(&thread->contexts[near->parent->index]);
    if (near->function && near->site) host_fetch(&tally->by_site[near->site->number]);
}

/* Children come after their parents, so one backward pass does it. */
static void sum_inclusive_costs(Tally *tally, ThreadTotals *thread) {
    const Tree *tree = thread->thread->tree;
    for (size_t i = tree->contexts.count - 1; i > 0; i--) {
        fetch_behind(tally, thread, i);
        ContextTotals *totals = &thread->contexts[i];
        if (code_is_priced) add_prices(tally, thread, tree->contexts.items[i]);
        Cost *others = thread->others[i];
        totals->is_kept |= totals->inclusive || others;
        if (!totals->is_kept) continue;
        const Context *context = tree->contexts.items[i];
        ContextTotals *parent = &thread->contexts[context->parent->index];
        parent->inclusive += totals->inclusive;
        parent->is_kept = true;
        add_to_call(tally, context, totals, others);
        if (others) pass_up(tally, others, &thread->others[context->parent->index]);
    }
    if (thread->others[0]) cost_add(&tally->total, thread->others[0]);
    tally->total.of[EVENT_INSTRUCTIONS] += thread->contexts[0].inclusive;
}

void tally_build(Tally *tally, const Thread *only) {
    tally->by_function =
        arena_take(&tally->arena, (all_functions.count + 1) * sizeof(FunctionTotals));
    tally->by_site = arena_take(&tally->arena, all_sites_count * sizeof(SiteTotals));
    tally->shortened = (Function){.symbol = "[shortened]"};
    for (size_t i = 0; i < known_threads.count; i++) {
        const Thread *thread = known_threads.items[i];
        if (only && thread != only) continue;
        ThreadTotals *totals = LIST_ADD(tally->threads);
        size_t size = thread->tree->contexts.count * sizeof *totals->contexts;
        size_t others_size = thread->tree->contexts.count * sizeof(Cost *);
        *totals = (ThreadTotals){
            thread, arena_take(&tally->arena, size), {0}, host_allocate(others_size)};
        sum_self_costs(tally, totals);
        keep_timeline_contexts(totals);
        sum_inclusive_costs(tally, totals);
        host_release(totals->others, others_size);
    }
    for (size_t i = 0; i < all_functions.count; i++) {
        Function *function = all_functions.items[i];
        FunctionTotals *totals = tally_function(tally, function);
        if (!totals->label.number) continue;
        *LIST_ADD(tally->functions) = function;
        totals->label.number = (uint32_t)tally->functions.count;
    }
    FunctionTotals *shortened = tally_function(tally, &tally->shortened);
    if (shortened->label.number) shortened->label.number = (uint32_t)tally->functions.count + 1;
}

void tally_release(Tally *tally) {
    for (size_t i = 0; i < tally->threads.count; i++) LIST_RELEASE(tally->threads.items[i].folded);
    LIST_RELEASE(tally->threads);
    LIST_RELEASE(tally->functions);
    table_release(&tally->calls);
    table_release(&tally->labels);
    table_release(&tally->diverted);
    table_release(&tally->mishaps);
    LIST_RELEASE(tally->spare_costs);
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

uint64_t tree_instructions(const Tree *tree) {
    UsedSlots used = {0};
    uint64_t instructions = 0;
    for (size_t i = 0; i < tree->contexts.count; i++) {
        Context *context = tree->contexts.items[i];
        counters_fetch_ahead(tree, i);
        counters_list(context, &used);
        for (size_t j = 0; j < used.count && !context->is_muted; j++)
            instructions += *used.items[j].word *
                            context->function->slots.items[used.items[j].slot].instructions;
    }
    LIST_RELEASE(used);
    return instructions;
}

void tally_instructions(const Tally *tally, const Function *function, InstructionList *list) {
    const FunctionTotals *totals = tally_function(tally, function);
    list->count = 0;
    for (size_t i = 0; totals->slots && i < function->slots.count; i++) {
        const Slot *slot = &function->slots.items[i];
        if (slot->kind != SLOT_BLOCK || !totals->slots[i].count) continue;
        uint64_t count = totals->slots[i].count - (totals->charged ? totals->charged[i] : 0);
        uint64_t address = function->address + (uint64_t)slot->block->offset;
        for (unsigned j = 0; j < slot->block->count; address += slot->block->lengths[j++])
            *LIST_ADD(*list) = (Instruction){address, count, NULL};
    }
    for (const SiteTotals *site = totals->sites; site; site = site->next)
        *LIST_ADD(*list) = (Instruction){function->address + (uint64_t)site->site->offset, 0, site};
    for (const MishapTotals *it = totals->mishaps; it; it = it->next)
        *LIST_ADD(*list) = (Instruction){.address = it->payment.address};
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
