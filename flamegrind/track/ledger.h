/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What each of a thread's stacks has allocated, and what it held when the whole heap was highest.
 *
 * A growing heap is at a new peak after every allocation, so no peak may cost a pass over the
 * accounts. Peaks are numbered. An account notes what it holds only when it is about to change, and
 * only if a peak has passed since it last did so:
 *
 *                     total  peak   a holds  noted         b holds  noted
 *     a takes 10       10     #1      10     0 at #0
 *     b takes 5        15     #2      10                      5     0 at #1
 *     a frees 10        5     #2       0     10 at #2         5
 *
 * So a held 10 at the peak. b has noted nothing at #2, so it still holds what it did then. */
#ifndef FLAMEGRIND_LEDGER_H
#define FLAMEGRIND_LEDGER_H

#include "track/graft.h"
#include "track/live_blocks.h"

/* A zeroed Ledger is empty. It belongs with one tree. */
typedef struct Ledger {
    Table accounts; /* by the allocator's context */
    const Context *latest_context;
    struct Account *latest;
} Ledger;

/* Counts an allocation by the call that `allocator` is the context of. Returns it, not yet live. */
LiveBlock ledger_allocate(Ledger *ledger, Context *allocator, Address address, uint64_t size);

/* A block begins or ceases to count towards the peak. In the end it is forgotten, once it has
 * ceased. These do nothing with an empty block. */
void ledger_hold(LiveBlock block);
void ledger_let_go(LiveBlock block);
void ledger_forget(LiveBlock block);

/* Brings the tree's charges up to date. */
void ledger_publish(Ledger *ledger, Tree *tree);
/* Follows tree_zero. */
void ledger_zero(Ledger *ledger);
/* The highest point is looked for from now on. */
void ledger_restart_peak(void);

/* Empties `from`, whose tree is being grafted. Its live blocks go on counting, in `into`. */
void ledger_merge(Ledger *into, Ledger *from, Graft *graft);
/* Empties a ledger whose blocks are all forgotten. */
void ledger_release(Ledger *ledger);

#endif
