/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "vex/ir.h"

#include "engine/layout.h"
#include "tool/schedule.h"

IRExpr *ir_word(uint64_t value) {
    return IRExpr_Const(IRConst_U64(value));
}

IRExpr *ir_pointer(const void *address) {
    return ir_word((uintptr_t)address);
}

IRExpr *ir_assign(IRSB *out, IRType type, IRExpr *value) {
    IRTemp temporary = newIRTemp(out->tyenv, type);
    addStmtToIRSB(out, IRStmt_WrTmp(temporary, value));
    return IRExpr_RdTmp(temporary);
}

IRExpr *ir_compute(IRSB *out, IROp operation, IRExpr *left, IRExpr *right) {
    return ir_assign(out, Ity_I64, IRExpr_Binop(operation, left, right));
}

IRExpr *ir_compare(IRSB *out, IROp operation, IRExpr *left, IRExpr *right) {
    return ir_assign(out, Ity_I1, IRExpr_Binop(operation, left, right));
}

IRExpr *ir_shift(IRSB *out, IROp operation, IRExpr *value, UChar bits) {
    return ir_compute(out, operation, value, IRExpr_Const(IRConst_U8(bits)));
}

IRExpr *ir_add(IRSB *out, IRExpr *value, int64_t amount) {
    return amount ? ir_compute(out, Iop_Add64, value, ir_word((uint64_t)amount)) : value;
}

IRExpr *ir_not(IRSB *out, IRExpr *condition) {
    return ir_assign(out, Ity_I1, IRExpr_Unop(Iop_Not1, condition));
}

IRExpr *ir_either(IRSB *out, IRExpr *one, IRExpr *other) {
    return ir_compare(out, Iop_Or1, one, other);
}

IRExpr *ir_is_zero(IRSB *out, IRExpr *value) {
    return ir_compare(out, Iop_CmpEQ64, value, ir_word(0));
}

IRExpr *ir_get(IRSB *out, Int offset) {
    return ir_assign(out, Ity_I64, IRExpr_Get(offset, Ity_I64));
}

void ir_put(IRSB *out, Int offset, IRExpr *value) {
    addStmtToIRSB(out, IRStmt_Put(offset, value));
}

/* Each access gets an addition of its own, which the back end then folds into its operand. */
IRExpr *ir_load(IRSB *out, IRExpr *base, size_t offset) {
    return ir_assign(out, Ity_I64,
                     IRExpr_Load(Iend_LE, Ity_I64, ir_add(out, base, (int64_t)offset)));
}

void ir_store(IRSB *out, IRExpr *base, size_t offset, IRExpr *value) {
    addStmtToIRSB(out, IRStmt_Store(Iend_LE, ir_add(out, base, (int64_t)offset), value));
}

void ir_store_if(IRSB *out, IRExpr *guard, IRExpr *base, size_t offset, IRExpr *value) {
    if (GUEST_HAS_GUARDED_STORE)
        addStmtToIRSB(out,
                      IRStmt_StoreG(Iend_LE, ir_add(out, base, (int64_t)offset), value, guard));
    else
        ir_store(out, base, offset,
                 ir_assign(out, Ity_I64, IRExpr_ITE(guard, value, ir_load(out, base, offset))));
}

void ir_increment(IRSB *out, IRExpr *base, size_t offset) {
    ir_store(out, base, offset, ir_add(out, ir_load(out, base, offset), 1));
}

void ir_call(IRSB *out, IRExpr *guard, const char *name, void *helper, IRExpr **arguments) {
    IRDirty *call = unsafeIRDirty_0_N(0, name, VG_(fnptr_to_fnentry)(helper), arguments);
    if (guard) call->guard = guard;
    call->nFxState = 1;
    VG_(memset)(call->fxState, 0, sizeof call->fxState[0]);
    call->fxState[0].fx = Ifx_Modify;
    call->fxState[0].offset = (UShort)(GUEST_REGISTERS + REGISTER_CONTEXT);
    call->fxState[0].size = REGISTERS_SIZE;
    addStmtToIRSB(out, IRStmt_Dirty(call));
}
