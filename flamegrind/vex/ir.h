/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Small pieces of flat IR, on 64-bit words. Each adds its statements to `out`. All IRExpr arguments
 * and results are atoms: constants or temporaries. */
#ifndef FLAMEGRIND_IR_H
#define FLAMEGRIND_IR_H

#include "core/valgrind.h"

IRExpr *ir_word(uint64_t value);
IRExpr *ir_pointer(const void *address);
IRExpr *ir_assign(IRSB *out, IRType type, IRExpr *value);
IRExpr *ir_compute(IRSB *out, IROp operation, IRExpr *left, IRExpr *right);
IRExpr *ir_compare(IRSB *out, IROp operation, IRExpr *left, IRExpr *right);
IRExpr *ir_shift(IRSB *out, IROp operation, IRExpr *value, UChar bits);
IRExpr *ir_add(IRSB *out, IRExpr *value, int64_t amount);
IRExpr *ir_not(IRSB *out, IRExpr *condition);
IRExpr *ir_either(IRSB *out, IRExpr *one, IRExpr *other);
IRExpr *ir_is_zero(IRSB *out, IRExpr *value);
IRExpr *ir_get(IRSB *out, Int offset);
void ir_put(IRSB *out, Int offset, IRExpr *value);
IRExpr *ir_load(IRSB *out, IRExpr *base, size_t offset);
void ir_store(IRSB *out, IRExpr *base, size_t offset, IRExpr *value);
void ir_store_if(IRSB *out, IRExpr *guard, IRExpr *base, size_t offset, IRExpr *value);
void ir_increment(IRSB *out, IRExpr *base, size_t offset);

/* Give it HELPER(function). The helper may change the tool's registers. A NULL guard means always.
 */
void ir_call(IRSB *out, IRExpr *guard, const char *name, void *helper, IRExpr **arguments);
#define HELPER(function) #function, (void *)(function)

#endif
