/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "tool/emit.h"

#include "image/object.h"
#include "tool/faults.h"
#include "tool/helpers.h"
#include "track/counters.h"
#include "track/shadow.h"
#include "track/timeline.h"

#define REGISTER(member) ((Int)(sizeof(Guest) + offsetof(Registers, member)))
#define HELPER(function) #function, (void *)(function)

IRExpr *ir_word(uint64_t value) {
    return IRExpr_Const(IRConst_U64(value));
}

static IRExpr *pointer(const void *address) {
    return ir_word((uintptr_t)address);
}

static IRExpr *assign(IRSB *out, IRType type, IRExpr *value) {
    IRTemp temporary = newIRTemp(out->tyenv, type);
    addStmtToIRSB(out, IRStmt_WrTmp(temporary, value));
    return IRExpr_RdTmp(temporary);
}

static IRExpr *compute(IRSB *out, IROp operation, IRExpr *left, IRExpr *right) {
    return assign(out, Ity_I64, IRExpr_Binop(operation, left, right));
}

static IRExpr *compare(IRSB *out, IROp operation, IRExpr *left, IRExpr *right) {
    return assign(out, Ity_I1, IRExpr_Binop(operation, left, right));
}

static IRExpr *shift(IRSB *out, IROp operation, IRExpr *value, UChar bits) {
    return compute(out, operation, value, IRExpr_Const(IRConst_U8(bits)));
}

IRExpr *ir_add(IRSB *out, IRExpr *value, int64_t amount) {
    return amount ? compute(out, Iop_Add64, value, ir_word((uint64_t)amount)) : value;
}

IRExpr *ir_not(IRSB *out, IRExpr *condition) {
    return assign(out, Ity_I1, IRExpr_Unop(Iop_Not1, condition));
}

static IRExpr *either(IRSB *out, IRExpr *one, IRExpr *other) {
    return compare(out, Iop_Or1, one, other);
}

static IRExpr *is_zero(IRSB *out, IRExpr *value) {
    return compare(out, Iop_CmpEQ64, value, ir_word(0));
}

IRExpr *ir_get(IRSB *out, Int offset) {
    return assign(out, Ity_I64, IRExpr_Get(offset, Ity_I64));
}

static void put(IRSB *out, Int offset, IRExpr *value) {
    addStmtToIRSB(out, IRStmt_Put(offset, value));
}

/* Each access gets an addition of its own, which the back end then folds into its operand. */
static IRExpr *load(IRSB *out, IRExpr *base, size_t offset) {
    return assign(out, Ity_I64, IRExpr_Load(Iend_LE, Ity_I64, ir_add(out, base, (int64_t)offset)));
}

static void store(IRSB *out, IRExpr *base, size_t offset, IRExpr *value) {
    addStmtToIRSB(out, IRStmt_Store(Iend_LE, ir_add(out, base, (int64_t)offset), value));
}

static void increment(IRSB *out, IRExpr *base, size_t offset) {
    store(out, base, offset, ir_add(out, load(out, base, offset), 1));
}

/* A NULL guard means always. */
static void call_helper(IRSB *out, IRExpr *guard, const char *name, void *helper,
                        IRExpr **arguments) {
    IRDirty *call = unsafeIRDirty_0_N(0, name, VG_(fnptr_to_fnentry)(helper), arguments);
    if (guard) call->guard = guard;
    call->nFxState = 1;
    VG_(memset)(call->fxState, 0, sizeof call->fxState[0]);
    call->fxState[0].fx = Ifx_Modify;
    call->fxState[0].offset = (UShort)REGISTER(context);
    call->fxState[0].size = sizeof(Registers);
    addStmtToIRSB(out, IRStmt_Dirty(call));
}

typedef struct SlotAddress {
    IRExpr *base;
    size_t offset;
    bool is_paged; /* and then the base is 0 if the page is not made yet */
} SlotAddress;

static SlotAddress locate(IRSB *out, IRExpr *context, const Function *function, uint32_t slot) {
    if (slot < function->inline_slots)
        return (SlotAddress){context, offsetof(Context, slots) + slot * sizeof(uint64_t), false};
    SlotPath path = slot_path(function, slot);
    SlotAddress address = {context, offsetof(Context, pages), true};
    for (unsigned i = 0; i < path.length; i++) {
        address.base = load(out, address.base, address.offset);
        address.offset = (uintptr_t)&nowhere[path.indexes[i]];
    }
    return address;
}

void emit_count(IRSB *out, const Function *function, uint32_t slot) {
    SlotAddress counter = locate(out, ir_get(out, REGISTER(context)), function, slot);
    increment(out, counter.base, counter.offset);
    if (counter.is_paged)
        call_helper(out, is_zero(out, counter.base), HELPER(helper_count),
                    mkIRExprVec_1(ir_word(slot)));
}

void emit_clock(IRSB *out, unsigned instructions) {
    if (!clock_is_running) return;
    put(out, REGISTER(clock),
        ir_add(out, ir_get(out, REGISTER(clock)), (int64_t)instructions * CLOCK_STEP));
}

void emit_mark(IRSB *out, void *mark, IRExpr *value) {
    store(out, pointer(mark), 0, value);
}

void emit_quotient_mark(IRSB *out, IRTemp quotient) {
    IRExpr *value = IRExpr_RdTmp(quotient);
    if (typeOfIRTemp(out->tyenv, quotient) == Ity_I128)
        value = assign(out, Ity_I64, IRExpr_Unop(Iop_128to64, value));
    emit_mark(out, &fault_marks.quotient, value);
}

/* Returns the distance from the limit to the new frame: negative while there is room, else 0. */
static IRExpr *push_frame(IRSB *out, IRExpr *caller, Pushed pushed) {
    IRExpr *top = ir_add(out, ir_get(out, REGISTER(top)), sizeof(Frame));
    store(out, top, offsetof(Frame, caller), caller);
    store(out, top, offsetof(Frame, sp), pushed.sp);
    store(out, top, offsetof(Frame, return_address), ir_word(pushed.return_address));
    if (timeline.is_on) store(out, top, offsetof(Frame, clock), ir_get(out, REGISTER(clock)));
    put(out, REGISTER(top), top);
    return compute(out, Iop_Sub64, top, ir_get(out, REGISTER(limit)));
}

/* Returns the callee's context, which is 0 if it is not linked yet. */
static IRExpr *follow_link(IRSB *out, IRExpr *context, const Site *site) {
    SlotAddress link = locate(out, context, site->function, site->link_slot);
    IRExpr *callee = load(out, link.base, link.offset);
    put(out, REGISTER(context), callee);
    return callee;
}

/* Counts and follows the cached edge. Returns whether it was the wrong one. */
static IRExpr *follow_cached_edge(IRSB *out, IRExpr *context, const Site *site, IRExpr *target) {
    IRExpr *key = compute(out, Iop_Add64, context, ir_word(site_key(site)));
    IRExpr *hash =
        compute(out, Iop_Mul64, compute(out, Iop_Xor64, key, target), ir_word(EDGE_HASH_FACTOR));
    IRExpr *offset = compute(out, Iop_And64, shift(out, Iop_Shr64, hash, EDGE_HASH_SHIFT - 3),
                             ir_word((COUNT_OF(edge_cache) - 1) << 3));
    IRExpr *edge = load(out, offset, (uintptr_t)edge_cache);
    increment(out, edge, (uintptr_t)&no_edge.count);
    put(out, REGISTER(context), load(out, edge, (uintptr_t)&no_edge.to));
    IRExpr *difference = compute(
        out, Iop_Or64, compute(out, Iop_Xor64, key, load(out, edge, (uintptr_t)&no_edge.key)),
        compute(out, Iop_Xor64, target, load(out, edge, (uintptr_t)&no_edge.target)));
    return compare(out, Iop_CmpNE64, difference, ir_word(0));
}

void emit_direct_call(IRSB *out, Site *site, Pushed pushed) {
    IRExpr *caller = ir_get(out, REGISTER(context));
    IRExpr *callee = follow_link(out, caller, site);
    /* A small negative number has all its high bits set, so one test finds if either is 0. */
    IRExpr *both = compute(out, Iop_And64, push_frame(out, caller, pushed), callee);
    call_helper(out, is_zero(out, both), HELPER(helper_direct_call),
                mkIRExprVec_1(ir_word(site->link_slot)));
}

void emit_local_call(IRSB *out, Site *site, Pushed pushed) {
    IRExpr *room = push_frame(out, ir_get(out, REGISTER(context)), pushed);
    call_helper(out, is_zero(out, room), HELPER(helper_local_call), mkIRExprVec_1(pointer(site)));
}

void emit_computed_call(IRSB *out, Site *site, IRExpr *target, Pushed pushed) {
    IRExpr *caller = ir_get(out, REGISTER(context));
    IRExpr *room = push_frame(out, caller, pushed);
    IRExpr *missed = follow_cached_edge(out, caller, site, target);
    call_helper(out, either(out, missed, is_zero(out, room)), HELPER(helper_computed_call),
                mkIRExprVec_2(pointer(site), target));
}

static IRExpr *span_is_long(IRSB *out, IRExpr *top) {
    IRExpr *length = compute(out, Iop_Sub64, ir_get(out, REGISTER(clock)),
                             load(out, top, offsetof(Frame, clock)));
    return compare(out, Iop_CmpLE64U, load(out, pointer(&timeline.resolution), 0), length);
}

/* A jump to another function ends a span. The helper records a long one; a short one is dropped
 * here, unless the helper is needed anyway. Returns when it is. `leaves` may be NULL, for always.
 */
static IRExpr *split_span(IRSB *out, const Site *site, IRExpr *leaves, IRExpr *missed) {
    if (!timeline.is_on || site->function->passes_through) return missed;
    IRExpr *top = ir_get(out, REGISTER(top)), *is_long = span_is_long(out, top);
    missed = either(out, missed, leaves ? compare(out, Iop_And1, leaves, is_long) : is_long);
    IRExpr *drops = ir_not(out, missed);
    addStmtToIRSB(out, IRStmt_StoreG(Iend_LE, ir_add(out, top, offsetof(Frame, clock)),
                                     ir_add(out, ir_get(out, REGISTER(clock)), SPAN_JOINS),
                                     leaves ? compare(out, Iop_And1, leaves, drops) : drops));
    return missed;
}

void emit_direct_jump(IRSB *out, Site *site) {
    IRExpr *before = ir_get(out, REGISTER(context));
    IRExpr *missed = split_span(out, site, NULL, is_zero(out, follow_link(out, before, site)));
    call_helper(out, missed, HELPER(helper_direct_jump),
                mkIRExprVec_2(ir_word(site->link_slot), before));
}

static IRExpr *or_unsettled(IRSB *out, const Function *function, IRExpr *condition) {
    if (!function->loads_stack_pointer) return condition;
    return either(out, condition,
                  compare(out, Iop_CmpEQ64, ir_get(out, REGISTER(top)), pointer(&tripwire[1])));
}

/* Most computed jumps serve a switch and stay in their function, which is cheap to check. One that
 * proves to be a tail call is translated again, to use the edge cache. */
void emit_computed_jump(IRSB *out, Site *site, IRExpr *target) {
    const Function *function = site->function;
    IRExpr *start = ir_word(function_start(function));
    IRExpr *leaves =
        compare(out, Iop_CmpLE64U, ir_word(function->size), compute(out, Iop_Sub64, target, start));
    if (!function->is_stub && function->size && site->jumps_out < JUMPS_OUT_OFTEN) {
        call_helper(out, or_unsettled(out, function, leaves), HELPER(helper_jump),
                    mkIRExprVec_2(pointer(site), target));
        return;
    }
    IRExpr *key = assign(out, Ity_I64, IRExpr_ITE(leaves, target, start));
    IRExpr *before = ir_get(out, REGISTER(context));
    IRExpr *missed = or_unsettled(out, function, follow_cached_edge(out, before, site, key));
    call_helper(out, split_span(out, site, leaves, missed), HELPER(helper_cached_jump),
                mkIRExprVec_3(pointer(site), target, before));
}

void emit_return(IRSB *out, IRExpr *target, IRExpr *sp_after) {
    IRExpr *before = ir_get(out, REGISTER(context)), *top = ir_get(out, REGISTER(top));
    put(out, REGISTER(context), load(out, top, offsetof(Frame, caller)));
    put(out, REGISTER(top), ir_add(out, top, -(int64_t)sizeof(Frame)));
    IRExpr *sp = ir_add(out, sp_after, -(int64_t)sizeof(Address));
    IRExpr *difference =
        compute(out, Iop_Or64, compute(out, Iop_Xor64, sp, load(out, top, offsetof(Frame, sp))),
                compute(out, Iop_Xor64, target, load(out, top, offsetof(Frame, return_address))));
    IRExpr *missed = compare(out, Iop_CmpNE64, difference, ir_word(0));
    if (timeline.is_on) missed = either(out, missed, span_is_long(out, top));
    call_helper(out, missed, HELPER(helper_return), mkIRExprVec_2(target, before));
}

void emit_guarded_jump(IRSB *out, Site *site, Address target, IRExpr *guard) {
    site->jumps_out = JUMPS_OUT_OFTEN; /* translating it again would change nothing */
    call_helper(out, guard, HELPER(helper_jump), mkIRExprVec_2(pointer(site), ir_word(target)));
}

void emit_redirection(IRSB *out, Address target) {
    call_helper(out, NULL, HELPER(helper_redirected), mkIRExprVec_1(ir_word(target)));
}

void emit_sp_load(IRSB *out, IRExpr *before, IRExpr *after) {
    call_helper(out, NULL, HELPER(helper_loaded_sp), mkIRExprVec_2(before, after));
}
