/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The IR that counts and that follows calls, jumps and returns. Each piece does what track/shadow.c
 * would in the common case, and ends with a guarded call to a helper for the others. */
#ifndef FLAMEGRIND_EMIT_H
#define FLAMEGRIND_EMIT_H

#include "tool/core.h"
#include "track/code.h"

/* All IRExpr arguments here are atoms: constants or temporaries. */
IRExpr *ir_word(uint64_t value);
IRExpr *ir_get(IRSB *out, Int offset);
IRExpr *ir_not(IRSB *out, IRExpr *condition);
IRExpr *ir_add(IRSB *out, IRExpr *value, int64_t amount);

void emit_count(IRSB *out, const Function *function, uint32_t slot);
void emit_clock(IRSB *out, unsigned instructions);
/* Stores a word in one of fault_marks. */
void emit_mark(IRSB *out, void *mark, IRExpr *value);
void emit_quotient_mark(IRSB *out, IRTemp quotient);

/* What a call leaves on the stack. */
typedef struct Pushed {
    IRExpr *sp;
    Address return_address; /* perhaps with FRAME_WATCHED */
} Pushed;

/* The site is bound to its callee. */
void emit_direct_call(IRSB *out, Site *site, Pushed pushed);
void emit_direct_jump(IRSB *out, Site *site);

void emit_local_call(IRSB *out, Site *site, Pushed pushed);
void emit_computed_call(IRSB *out, Site *site, IRExpr *target, Pushed pushed);
void emit_computed_jump(IRSB *out, Site *site, IRExpr *target);
void emit_return(IRSB *out, IRExpr *target, IRExpr *sp_after);

/* For what is too rare to do inline. */
void emit_guarded_jump(IRSB *out, Site *site, Address target, IRExpr *guard);
void emit_redirection(IRSB *out, Address target);
void emit_sp_load(IRSB *out, IRExpr *before, IRExpr *after);

#endif
