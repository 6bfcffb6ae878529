/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Multiplies out the prices of the simulated events: for a context, and for each instruction. */
#ifndef FLAMEGRIND_PAYMENTS_H
#define FLAMEGRIND_PAYMENTS_H

#include "write/tally.h"

/* Adds what a context's blocks and mishaps cost to `self`, and returns whether it has any. The
 * mishaps also go to its function's totals, unless its caller takes them, as for a stub. */
bool sum_payments(Tally *tally, Context *context, bool is_callers, Cost *self);

typedef LIST(Payment) PaymentList;
/* Replaces the list with what the function's instructions paid, in their order. */
void tally_payments(const Tally *tally, const Function *function, PaymentList *list);

#endif
