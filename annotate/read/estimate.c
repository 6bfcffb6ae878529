/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "read/estimate.h"

#include "model/build.h"
#include "read/call_order.h"
#include "util/search.h"

#include <math.h>
#include <sys/param.h>

/* Amounts below this part of the total go whole to one stack, which bounds the number of stacks. */
static const double GRAIN = 1e-4;
enum { MOST_EXTRA_STACKS = 2000000 };

/* One of a function's stacks. `upto` sums its weight and those before it. */
typedef struct {
    Id stack, depth;
    double upto;
} Share;

typedef ARRAY(Share) Shares;

/* A portion ends `upto` of the way through the amount that is being spread. */
typedef struct {
    const Share *share;
    double upto;
} Portion;

typedef struct {
    Profile *profile;
    const StatedGraph *graph;
    const Cursor *cursor;
    Id root, first_code;
    size_t code_count;
    Groups costs, calls;
    double *weights; /* per call */
    CallOrder order;
    Shares *shares; /* per code */
    ARRAY(Portion) portions;
    double grain, phase;
} Estimate;

static const Share *share_at(const Shares *shares, double weight) {
    return &shares->at[rank_among(share, shares->at, shares->count - 1, share->upto <= weight)];
}

/* Splits an amount among a function's stacks: exactly where it is large, and where it is small at
 * evenly spaced points, whose start moves on by the golden ratio so that no stack is favoured. */
static void spread(Estimate *estimate, const Shares *shares, double amount) {
    double whole = array_last(shares).upto, grains = floor(amount / estimate->grain) + 1;
    if (estimate->profile->stacks.count - estimate->root >
        estimate->graph->calls.count + MOST_EXTRA_STACKS)
        grains = 1;
    estimate->portions.count = 0;
    if (grains >= (double)shares->count) {
        array_each(share, shares)
            array_push(&estimate->portions, (Portion){share, share->upto / whole});
        return;
    }
    estimate->phase = fmod(estimate->phase + 0.6180339887498949, 1);
    for (int i = 0; i < (int)grains; i++) {
        const Share *share = share_at(shares, (i + estimate->phase) / grains * whole);
        if (estimate->portions.count && array_last(&estimate->portions).share == share)
            estimate->portions.count--;
        array_push(&estimate->portions, (Portion){share, (i + 1) / grains});
    }
}

static uint64_t rounded_part(uint64_t amount, double fraction) {
    long double part = (long double)amount * fraction + 0.5L;
    return fraction >= 1 || part >= (long double)amount ? amount : (uint64_t)part;
}

/* Rounded so that the portions sum to the amount. */
static uint64_t portion_of(const Estimate *estimate, const Portion *portion, uint64_t amount) {
    uint64_t before = portion == estimate->portions.at ? 0 : rounded_part(amount, portion[-1].upto);
    return rounded_part(amount, portion->upto) - before;
}

static void add_share(Estimate *estimate, Stack stack, Id depth, double weight) {
    if (depth > LIMIT_STACK_DEPTH)
        cursor_fail(estimate->cursor, "a chain of calls passes the limit of %d", LIMIT_STACK_DEPTH);
    Shares *shares = &estimate->shares[stack.code - estimate->first_code];
    double upto = (shares->count ? array_last(shares).upto : 0) + weight;
    array_push(shares, (Share){estimate->profile->stacks.count, depth, upto});
    array_push(&estimate->profile->stacks, stack);
}

static bool in_cycle(const Estimate *estimate, const GraphCall *call) {
    const Id *component = estimate->order.component;
    return component[call->caller - estimate->first_code] ==
           component[call->callee - estimate->first_code];
}

static bool goes_back(const Estimate *estimate, const GraphCall *call) {
    const Id *rank = estimate->order.rank;
    return rank[call->callee - estimate->first_code] <= rank[call->caller - estimate->first_code];
}

/* What a function spent beyond what its callers account for ran with no known caller. */
static void add_uncalled_share(Estimate *estimate, Id code) {
    const StatedGraph *graph = estimate->graph;
    const Shares *shares = &estimate->shares[code - estimate->first_code];
    double spent = 0, called = shares->count ? array_last(shares).upto : 0;
    bool recursive = false;
    each_member(cost, &estimate->costs, code - estimate->first_code) spent +=
        (double)graph->cost_amounts.at[*cost * graph->events.count + graph->guide];
    each_member(call, &estimate->calls, code - estimate->first_code) {
        spent += estimate->weights[*call];
        recursive |= in_cycle(estimate, &graph->calls.at[*call]);
    }
    if (shares->count && (recursive || spent - called < 0.02 * spent + 0.5)) return;
    Profile *profile = estimate->profile;
    Id site = add_site(profile, profile->stacks.at[estimate->root].code, NO_OFFSET);
    add_share(estimate, (Stack){estimate->root, site, code, ENTERED_UNKNOWN, 0}, 1,
              fmax(spent - called, 1e-3));
}

static void spread_cost(Estimate *estimate, const Shares *shares, Id row) {
    const StatedGraph *graph = estimate->graph;
    const Cost *amounts = graph->cost_amounts.at + row * graph->events.count;
    spread(estimate, shares, (double)amounts[graph->guide]);
    for (size_t i = 0; i < graph->events.count; i++) {
        array_each(portion, &estimate->portions) {
            Tally tally = {graph->costs.at[row].block, portion_of(estimate, portion, amounts[i])};
            if (tally.count)
                add_tally(&estimate->profile->events.at[graph->events.ids[i]],
                          portion->share->stack, tally);
        }
    }
}

static void spread_call(Estimate *estimate, const Shares *shares, Id row) {
    const GraphCall *call = &estimate->graph->calls.at[row];
    if (goes_back(estimate, call)) {
        FoldedCall folded = {shares->at[0].stack, call->site,
                             estimate->shares[call->callee - estimate->first_code].at[0].stack,
                             call->calls};
        array_push(&estimate->profile->folded_calls, folded);
        return;
    }
    spread(estimate, shares, estimate->weights[row]);
    double before = 0;
    array_each(portion, &estimate->portions) {
        Stack stack = {portion->share->stack, call->site, call->callee, ENTERED_BY_CALL,
                       portion_of(estimate, portion, call->calls)};
        double weight = fmax((portion->upto - before) * estimate->weights[row], 1e-9);
        add_share(estimate, stack, portion->share->depth + 1, weight);
        before = portion->upto;
    }
}

static void state_calls(const Estimate *estimate) {
    const StatedGraph *graph = estimate->graph;
    const Cost *amount = graph->call_amounts.at;
    array_each(call, &graph->calls) {
        for (size_t i = 0; i < graph->events.count; i++) {
            StatedCall stated = {call->site, call->callee, *amount++, in_cycle(estimate, call)};
            array_push(&estimate->profile->events.at[graph->events.ids[i]].stated_calls, stated);
        }
    }
}

/* The graph's code is the run of the profile's that starts at its lowest number. */
static void index_graph(Estimate *estimate) {
    const StatedGraph *graph = estimate->graph;
    Id first = NONE, last = 0;
    Arcs arcs = {0}, owners = {0};
    array_each(cost, &graph->costs) array_push(&owners, (Arc){cost->code, cost->code});
    array_each(call, &graph->calls) array_push(&arcs, (Arc){call->caller, call->callee});
    Arcs *lists[] = {&arcs, &owners};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        array_each(arc, lists[i]) {
            first = MIN(first, MIN(arc->from, arc->to));
            last = MAX(last, MAX(arc->from, arc->to));
        }
    }
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        array_each(arc, lists[i]) *arc = (Arc){arc->from - first, arc->to - first};
    estimate->first_code = first;
    estimate->code_count = last - first + 1;
    estimate->weights = allocate(arcs.count, sizeof *estimate->weights);
    for (size_t i = 0; i < arcs.count; i++)
        estimate->weights[i] =
            fmax((double)graph->call_amounts.at[i * graph->events.count + graph->guide], 1e-6);
    estimate->costs = group_by(&owners, from, estimate->code_count);
    estimate->calls = group_by(&arcs, from, estimate->code_count);
    estimate->order = call_order(estimate->code_count, &arcs, estimate->weights);
    array_free(&arcs);
    array_free(&owners);
}

static void spread_all(void *data) {
    Estimate *estimate = data;
    for (size_t i = 0; i < estimate->code_count; i++) {
        Id node = estimate->order.nodes[i];
        add_uncalled_share(estimate, estimate->first_code + node);
        each_member(row, &estimate->costs, node)
            spread_cost(estimate, &estimate->shares[node], *row);
        each_member(row, &estimate->calls, node)
            spread_call(estimate, &estimate->shares[node], *row);
    }
    state_calls(estimate);
}

void estimate_stacks(Profile *profile, const StatedGraph *graph, Id root, Cursor *cursor) {
    if (!graph->costs.count && !graph->calls.count) return;
    Estimate estimate = {.profile = profile,
                         .graph = graph,
                         .cursor = cursor,
                         .root = root,
                         .grain = fmax(GRAIN * (double)graph->events.sums[graph->guide], 0.5)};
    index_graph(&estimate);
    estimate.shares = allocate(estimate.code_count, sizeof *estimate.shares);
    bool done = cursor_try(cursor, spread_all, &estimate);
    for (size_t i = 0; i < estimate.code_count; i++) array_free(&estimate.shares[i]);
    free(estimate.shares);
    free(estimate.weights);
    array_free(&estimate.portions);
    groups_free(&estimate.costs);
    groups_free(&estimate.calls);
    call_order_free(&estimate.order);
    if (!done) cursor_give_up(cursor);
}
