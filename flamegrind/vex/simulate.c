/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "vex/simulate.h"

#include "engine/layout.h"
#include "sim/machine.h"
#include "sim/predictor.h"
#include "tool/schedule.h"
#include "track/mishaps.h"
#include "vex/emit.h"
#include "vex/ir.h"

/* A helper's constant arguments travel as one word, as each costs a move even if it is not called.
 */
typedef uint64_t Packed;

static IRExpr *pack(Address instruction, unsigned number) {
    return ir_word(instruction << 8 | number);
}

static Address instruction_in(Packed packed) {
    return packed >> 8;
}

static unsigned number_in(Packed packed) {
    return packed & UINT8_MAX;
}

static void pay(Guest *guest, Packed at, PriceId price) {
    Context *context = registers_in(guest)->context;
    if (!price || context->is_muted) return;
    mishaps_add(running_thread->tree, context,
                (int64_t)(instruction_in(at) - function_start(context->function)), price, 1);
}

/* The packed number is the size. */
static inline void touch(Guest *guest, Access access, Packed at, Address address) {
    Cache *cache = &simulation.caches[access == ACCESS_FETCH ? LEVEL_I1 : LEVEL_D1];
    if (cache_misses_first_level(cache, address, number_in(at)))
        pay(guest, at, simulation_miss(access, instruction_in(at), address, number_in(at)));
}

static void helper_fetch(Packed at) {
    touch(CALLING_GUEST(), ACCESS_FETCH, at, instruction_in(at));
}

static void helper_read(Packed at, Address address) {
    touch(CALLING_GUEST(), ACCESS_READ, at, address);
}

static void helper_write(Packed at, Address address) {
    touch(CALLING_GUEST(), ACCESS_WRITE, at, address);
}

static void helper_bulk_write(Packed at, Address address) {
    const MishapPrices *prices = &simulation.prices;
    pay(CALLING_GUEST(), at,
        address % BULK_BYTES < number_in(at) ? prices->bulk_write : prices->access[ACCESS_WRITE]);
}

/* The packed number is the price. */
static void helper_pay(Packed at) {
    pay(CALLING_GUEST(), at, (PriceId)number_in(at));
}

static void helper_branch(Packed at, uint64_t outcome) {
    if (predictor_misses(instruction_in(at), outcome))
        pay(CALLING_GUEST(), at, (PriceId)number_in(at));
}

static void emit_payment(Feed *feed, PriceId price, IRExpr *guard) {
    if (price)
        ir_call(feed->out, guard, HELPER(helper_pay),
                mkIRExprVec_1(pack(feed->instruction, price)));
}

static void emit_prediction(Feed *feed, IRExpr *outcome, PriceId if_wrong) {
    IRSB *out = feed->out;
    IRExpr *steady = ir_load(out, ir_pointer(predictor_steady(feed->instruction)), 0);
    ir_call(out, ir_compare(out, Iop_CmpNE64, outcome, steady), HELPER(helper_branch),
            mkIRExprVec_2(pack(feed->instruction, if_wrong), outcome));
}

static IRExpr *is_not_latest(IRSB *out, const Cache *cache, uint64_t line) {
    IRExpr *latest = ir_load(out, ir_pointer(&cache->latest[line & cache->latest_mask]), 0);
    return ir_compare(out, Iop_CmpNE64, latest, ir_word(line));
}

void feed_instruction(Feed *feed, Address address, unsigned length) {
    const Cache *cache = &simulation.caches[LEVEL_I1];
    feed->instruction = address;
    if (!simulation.has_caches) return;
    uint64_t first = address >> cache->line_bits, last = (address + length - 1) >> cache->line_bits;
    if (first == feed->fetched_line && last == first) return;
    IRExpr *guard = is_not_latest(feed->out, cache, last);
    if (first != last && first != feed->fetched_line)
        guard = ir_compare(feed->out, Iop_Or1, guard, is_not_latest(feed->out, cache, first));
    feed->fetched_line = last;
    ir_call(feed->out, guard, HELPER(helper_fetch), mkIRExprVec_1(pack(address, length)));
}

static IRExpr *may_miss(IRSB *out, IRExpr *address, unsigned size) {
    enum { WORD_BITS = 3 };
    const Cache *cache = &simulation.caches[LEVEL_D1];
    IRExpr *entry = ir_compute(
        out, Iop_And64, ir_shift(out, Iop_Shr64, address, (UChar)(cache->line_bits - WORD_BITS)),
        ir_word(cache->latest_mask << WORD_BITS));
    IRExpr *last_line =
        ir_shift(out, Iop_Shr64, ir_add(out, address, size - 1), (UChar)cache->line_bits);
    return ir_compare(out, Iop_CmpNE64, last_line, ir_load(out, entry, (uintptr_t)cache->latest));
}

static void emit_access(Feed *feed, const Deed *deed) {
    IRSB *out = feed->out;
    unsigned longest = simulation_longest_access(),
             size = deed->size < longest ? deed->size : longest;
    if (!deed->is_priced && deed->is_in_bulk && deed->access == ACCESS_WRITE)
        ir_call(out, NULL, HELPER(helper_bulk_write),
                mkIRExprVec_2(pack(feed->instruction, size), deed->address));
    else if (!deed->is_priced)
        emit_payment(feed, simulation.prices.access[deed->access], deed->guard);

    IRExpr *guard = may_miss(out, deed->address, size);
    if (deed->guard) guard = ir_compare(out, Iop_And1, guard, deed->guard);
    IRExpr **arguments = mkIRExprVec_2(pack(feed->instruction, size), deed->address);
    if (deed->access == ACCESS_READ)
        ir_call(out, guard, HELPER(helper_read), arguments);
    else
        ir_call(out, guard, HELPER(helper_write), arguments);
}

/* The ways out of a repeated or a locked instruction are VEX's own, and a processor guesses none.
 */
static void emit_branch(Feed *feed, const Deed *deed) {
    const Survey *survey = feed->survey;
    if (!deed->is_priced) emit_payment(feed, simulation.prices.conditional, NULL);
    if (deed->is_in_bulk) emit_payment(feed, simulation.prices.bulk_end, deed->guard);
    if (survey->run.flow != FLOW_BRANCH || deed->statement != survey->branch) return;
    bool is_inverted = feed->in->stmts[deed->statement]->Ist.Exit.dst->Ico.U64 == survey->run.end;
    IRExpr *leaves = ir_assign(feed->out, Ity_I64, IRExpr_Unop(Iop_1Uto64, deed->guard));
    emit_prediction(feed,
                    is_inverted ? ir_compute(feed->out, Iop_Xor64, leaves, ir_word(1)) : leaves,
                    simulation.prices.conditional_miss);
}

void feed_statement(Feed *feed, Int statement) {
    for (; feed->next_deed < feed->deeds.count; feed->next_deed++) {
        const Deed *deed = &feed->deeds.items[feed->next_deed];
        if (deed->statement > statement) return;
        if (deed->kind == DEED_ACCESS && simulation.has_caches) emit_access(feed, deed);
        if (deed->kind == DEED_BRANCH && simulation.has_branches) emit_branch(feed, deed);
    }
}

void feed_begin(Feed *feed, const IRSB *in, IRSB *out, Survey *survey) {
    *feed = (Feed){.in = in, .out = out, .survey = survey, .deeds = feed->deeds};
    find_efforts(in, survey, &feed->deeds);
}

void feed_end(Feed *feed) {
    feed_statement(feed, feed->in->stmts_used);
    if (simulation.has_branches && ends_with_computed_branch(feed->in))
        emit_prediction(feed, feed->in->next, simulation.prices.computed_miss);
}
