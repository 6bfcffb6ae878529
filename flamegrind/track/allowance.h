/* SPDX-License-Identifier: GPL-2.0-or-later */
/* How many exact contexts a recursive group may have in one tree, and which calls get them.
 *
 * The first are free, and go to whatever comes first. The rest are kept for calls that prove hot:
 * each has a price, which is how often the call must have been made from its context. Until then
 * the call is on probation, and goes to a stand-in. The price doubles as the reserve shrinks, so a
 * flood of lukewarm stacks cannot take what a hotter one will need later.
 *
 * What a repeated call goes on to call was most likely repeated with it, unseen. So at the lowest
 * price, a context that was paid for comes with credit: the next few levels below it are free.
 *
 * Only numbers of calls decide, at the calls themselves. So the choice is the same in every run and
 * on every engine. */
#ifndef FLAMEGRIND_ALLOWANCE_H
#define FLAMEGRIND_ALLOWANCE_H

#include "track/context.h"

#define NOT_FOR_SALE UINT32_MAX

/* Of a new context under `from`, in the recursion that began at `entry`. */
uint32_t allowance_price(Tree *tree, const Context *entry, const Context *from, bool is_tail_chain);
void allowance_spend(Tree *tree, Context *entry, Context *made, uint32_t price);

#endif
