/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The IR that counts and that follows calls, jumps and returns. Each piece does what engine/slow.c
 * would in the common case, and ends with a guarded call to a helper for the others. */
#ifndef FLAMEGRIND_EMIT_H
#define FLAMEGRIND_EMIT_H

#include "engine/plan.h"
#include "vex/ir.h"

void emit_count(IRSB *out, const Function *function, uint32_t slot);
void emit_clock(IRSB *out, unsigned instructions);
/* Stores a word in one of fault_marks. */
void emit_mark(IRSB *out, void *mark, IRExpr *value);
void emit_quotient_mark(IRSB *out, IRTemp quotient);

/* A computed target is the superblock's `next`. `sp` is the stack pointer, or NULL to read it. */
void emit_transfer(IRSB *out, const Transfer *transfer, IRExpr *sp);
/* A NULL guard means always. */
void emit_slow_jump(IRSB *out, const Transfer *jump, IRExpr *guard);
void emit_redirection(IRSB *out, Address target);
void emit_allocator(IRSB *out, Allocator allocator);
void emit_sp_load(IRSB *out, IRExpr *before, IRExpr *after);

#endif
