/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "vex/emit.h"

#include "cpu/calls.h"
#include "engine/faults.h"
#include "engine/layout.h"
#include "tool/schedule.h"
#include "vex/helpers.h"

#define REGISTER(name) (GUEST_REGISTERS + REGISTER_##name)

typedef struct Located {
    IRExpr *base;
    size_t offset;
    bool may_be_missing; /* and then the base is 0 */
} Located;

static Located locate(IRSB *out, IRExpr *context, const Function *function, uint32_t slot) {
    SlotAddress address = slot_address(function, slot);
    IRExpr *base = context;
    for (unsigned i = 0; i < address.hop_count; i++) base = ir_load(out, base, address.hops[i]);
    return (Located){base, address.offset, address.hop_count != 0};
}

void emit_count(IRSB *out, const Function *function, uint32_t slot) {
    Located counter = locate(out, ir_get(out, REGISTER(CONTEXT)), function, slot);
    ir_increment(out, counter.base, counter.offset);
    if (counter.may_be_missing)
        ir_call(out, ir_is_zero(out, counter.base), HELPER(helper_count),
                mkIRExprVec_1(ir_word(slot)));
}

void emit_clock(IRSB *out, unsigned instructions) {
    if (!clock_is_running) return;
    ir_put(out, REGISTER(CLOCK),
           ir_add(out, ir_get(out, REGISTER(CLOCK)), (int64_t)instructions * CLOCK_STEP));
}

void emit_mark(IRSB *out, void *mark, IRExpr *value) {
    ir_store(out, ir_pointer(mark), 0, value);
}

void emit_quotient_mark(IRSB *out, IRTemp quotient) {
    IRExpr *value = IRExpr_RdTmp(quotient);
    if (typeOfIRTemp(out->tyenv, quotient) == Ity_I128)
        value = ir_assign(out, Ity_I64, IRExpr_Unop(Iop_128to64, value));
    emit_mark(out, &fault_marks.quotient, value);
}

/* Returns the distance from the limit to the new frame: negative while there is room, else 0. */
static IRExpr *push_frame(IRSB *out, IRExpr *caller, const Transfer *call, IRExpr *sp) {
    IRExpr *top = ir_add(out, ir_get(out, REGISTER(TOP)), FRAME_SIZE);
    ir_store(out, top, FRAME_CALLER, caller);
    ir_store(out, top, FRAME_SP, sp);
    ir_store(out, top, FRAME_RETURN_ADDRESS, ir_word(call->return_address));
    if (default_resume) ir_store(out, top, FRAME_RESUME, ir_pointer(default_resume));
    if (timeline.is_on) ir_store(out, top, FRAME_CLOCK, ir_get(out, REGISTER(CLOCK)));
    ir_put(out, REGISTER(TOP), top);
    return ir_compute(out, Iop_Sub64, top, ir_get(out, REGISTER(LIMIT)));
}

/* Returns the callee's context, which is 0 if it is not linked yet. */
static IRExpr *follow_link(IRSB *out, IRExpr *context, const Site *site) {
    Located link = locate(out, context, site->function, site->link_slot);
    IRExpr *callee = ir_load(out, link.base, link.offset);
    ir_put(out, REGISTER(CONTEXT), callee);
    return callee;
}

/* Counts and follows the cached edge. Returns whether it was the wrong one. */
static IRExpr *follow_cached_edge(IRSB *out, IRExpr *context, const Site *site, IRExpr *target) {
    IRExpr *key = ir_compute(out, Iop_Add64, context, ir_word(site_key(site)));
    IRExpr *hash = ir_compute(out, Iop_Mul64, ir_compute(out, Iop_Xor64, key, target),
                              ir_word(EDGE_HASH_FACTOR));
    IRExpr *offset = ir_compute(out, Iop_And64, ir_shift(out, Iop_Shr64, hash, EDGE_HASH_SHIFT - 3),
                                ir_word((COUNT_OF(edge_cache) - 1) << 3));
    IRExpr *edge = ir_load(out, offset, (uintptr_t)edge_cache);
    ir_increment(out, edge, (uintptr_t)&no_edge + EDGE_COUNT);
    ir_put(out, REGISTER(CONTEXT), ir_load(out, edge, (uintptr_t)&no_edge + EDGE_TO));
    IRExpr *difference = ir_compute(
        out, Iop_Or64,
        ir_compute(out, Iop_Xor64, key, ir_load(out, edge, (uintptr_t)&no_edge + EDGE_KEY)),
        ir_compute(out, Iop_Xor64, target, ir_load(out, edge, (uintptr_t)&no_edge + EDGE_TARGET)));
    return ir_compare(out, Iop_CmpNE64, difference, ir_word(0));
}

static void emit_linked_call(IRSB *out, const Transfer *call, IRExpr *sp) {
    IRExpr *caller = ir_get(out, REGISTER(CONTEXT));
    IRExpr *callee = follow_link(out, caller, call->site);
    /* A small negative number has all its high bits set, so one test finds if either is 0. */
    IRExpr *both = ir_compute(out, Iop_And64, push_frame(out, caller, call, sp), callee);
    ir_call(out, ir_is_zero(out, both), HELPER(helper_linked_call),
            mkIRExprVec_1(ir_word(call->site->link_slot)));
}

static void emit_local_call(IRSB *out, const Transfer *call, IRExpr *sp) {
    IRExpr *room = push_frame(out, ir_get(out, REGISTER(CONTEXT)), call, sp);
    ir_call(out, ir_is_zero(out, room), HELPER(helper_local_call),
            mkIRExprVec_1(ir_pointer(call->site)));
}

static void emit_cached_call(IRSB *out, const Transfer *call, IRExpr *target, IRExpr *sp) {
    IRExpr *caller = ir_get(out, REGISTER(CONTEXT));
    IRExpr *room = push_frame(out, caller, call, sp);
    IRExpr *missed = follow_cached_edge(out, caller, call->site, target);
    ir_call(out, ir_either(out, missed, ir_is_zero(out, room)), HELPER(helper_cached_call),
            mkIRExprVec_2(ir_pointer(call->site), target));
}

static IRExpr *span_is_long(IRSB *out, IRExpr *top) {
    IRExpr *length =
        ir_compute(out, Iop_Sub64, ir_get(out, REGISTER(CLOCK)), ir_load(out, top, FRAME_CLOCK));
    return ir_compare(out, Iop_CmpLE64U, ir_load(out, ir_pointer(&timeline.resolution), 0), length);
}

/* A jump to another function ends a span. The helper records a long one; a short one is dropped
 * here, unless the helper is needed anyway. Returns when it is. `leaves` may be NULL, for always.
 */
static IRExpr *split_span(IRSB *out, const Transfer *jump, IRExpr *leaves, IRExpr *missed) {
    if (!jump->splits_span) return missed;
    IRExpr *top = ir_get(out, REGISTER(TOP)), *is_long = span_is_long(out, top);
    missed = ir_either(out, missed, leaves ? ir_compare(out, Iop_And1, leaves, is_long) : is_long);
    IRExpr *drops = ir_not(out, missed);
    ir_store_if(out, leaves ? ir_compare(out, Iop_And1, leaves, drops) : drops, top, FRAME_CLOCK,
                ir_add(out, ir_get(out, REGISTER(CLOCK)), SPAN_JOINS));
    return missed;
}

static void emit_linked_jump(IRSB *out, const Transfer *jump) {
    IRExpr *before = ir_get(out, REGISTER(CONTEXT));
    IRExpr *missed =
        split_span(out, jump, NULL, ir_is_zero(out, follow_link(out, before, jump->site)));
    ir_call(out, missed, HELPER(helper_linked_jump),
            mkIRExprVec_2(ir_word(jump->site->link_slot), before));
}

static IRExpr *or_unsettled(IRSB *out, const Transfer *jump, IRExpr *condition) {
    if (!jump->checks_tripwire) return condition;
    return ir_either(
        out, condition,
        ir_compare(out, Iop_CmpEQ64, ir_get(out, REGISTER(TOP)), ir_pointer(TRIPWIRE)));
}

static IRExpr *is_outside(IRSB *out, const Function *function, IRExpr *target) {
    return ir_compare(out, Iop_CmpLE64U, ir_word(function->size),
                      ir_compute(out, Iop_Sub64, target, ir_word(function_start(function))));
}

static void emit_switch(IRSB *out, const Transfer *jump, IRExpr *target) {
    ir_call(out, or_unsettled(out, jump, is_outside(out, jump->site->function, target)),
            HELPER(helper_switch), mkIRExprVec_2(ir_pointer(jump->site), target));
}

static void emit_cached_jump(IRSB *out, const Transfer *jump, IRExpr *target) {
    const Function *function = jump->site->function;
    IRExpr *leaves = is_outside(out, function, target);
    IRExpr *key =
        ir_assign(out, Ity_I64, IRExpr_ITE(leaves, target, ir_word(function_start(function))));
    IRExpr *before = ir_get(out, REGISTER(CONTEXT));
    IRExpr *missed = or_unsettled(out, jump, follow_cached_edge(out, before, jump->site, key));
    ir_call(out, split_span(out, jump, leaves, missed), HELPER(helper_cached_jump),
            mkIRExprVec_3(ir_pointer(jump->site), target, before));
}

static void emit_return(IRSB *out, IRExpr *target, IRExpr *sp_after) {
    IRExpr *before = ir_get(out, REGISTER(CONTEXT)), *top = ir_get(out, REGISTER(TOP));
    ir_put(out, REGISTER(CONTEXT), ir_load(out, top, FRAME_CALLER));
    ir_put(out, REGISTER(TOP), ir_add(out, top, -FRAME_SIZE));
    IRExpr *sp = ir_add(out, sp_after, -CPU_CALL_PUSHES);
    IRExpr *difference =
        ir_compute(out, Iop_Or64, ir_compute(out, Iop_Xor64, sp, ir_load(out, top, FRAME_SP)),
                   ir_compute(out, Iop_Xor64, target, ir_load(out, top, FRAME_RETURN_ADDRESS)));
    IRExpr *missed = ir_compare(out, Iop_CmpNE64, difference, ir_word(0));
    if (timeline.is_on) missed = ir_either(out, missed, span_is_long(out, top));
    ir_call(out, missed, HELPER(helper_return), mkIRExprVec_2(target, before));
}

void emit_slow_jump(IRSB *out, const Transfer *jump, IRExpr *guard) {
    ir_call(out, guard, HELPER(helper_jump),
            mkIRExprVec_2(ir_pointer(jump->site), ir_word(jump->target)));
}

static IRExpr *current_sp(IRSB *out, IRExpr *known) {
    return known ? known : ir_get(out, GUEST_SP);
}

void emit_transfer(IRSB *out, const Transfer *transfer, IRExpr *sp) {
    switch (transfer->kind) {
    case TRANSFER_NONE:
        break;
    case TRANSFER_LINKED_JUMP:
        emit_linked_jump(out, transfer);
        break;
    case TRANSFER_SLOW_JUMP:
        emit_slow_jump(out, transfer, NULL);
        break;
    case TRANSFER_SWITCH:
        emit_switch(out, transfer, out->next);
        break;
    case TRANSFER_CACHED_JUMP:
        emit_cached_jump(out, transfer, out->next);
        break;
    case TRANSFER_LINKED_CALL:
        emit_linked_call(out, transfer, current_sp(out, sp));
        break;
    case TRANSFER_LOCAL_CALL:
        emit_local_call(out, transfer, current_sp(out, sp));
        break;
    case TRANSFER_CACHED_CALL:
        emit_cached_call(out, transfer, out->next, current_sp(out, sp));
        break;
    case TRANSFER_RETURN:
        emit_return(out, out->next, current_sp(out, sp));
        break;
    }
}

void emit_redirection(IRSB *out, Address target) {
    ir_call(out, NULL, HELPER(helper_redirected), mkIRExprVec_1(ir_word(target)));
}

static IRExpr *argument(IRSB *out, unsigned number) {
    return number ? ir_get(out, guest_argument(number - 1)) : ir_word(0);
}

void emit_allocator(IRSB *out, Allocator allocator) {
    ir_call(out, NULL, HELPER(helper_allocator),
            mkIRExprVec_5(ir_word(allocator_bits(allocator)), ir_get(out, GUEST_SP),
                          argument(out, allocator.block), argument(out, allocator.size),
                          argument(out, allocator.count)));
}

void emit_sp_load(IRSB *out, IRExpr *before, IRExpr *after) {
    ir_call(out, NULL, HELPER(helper_loaded_sp), mkIRExprVec_2(before, after));
}
