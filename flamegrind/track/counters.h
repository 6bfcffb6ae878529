/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Where a context keeps its slots. The first lie in the context. The rest lie in small leaves, made
 * when first used, at the end of a short chain of tables that starts at `leaves`.
 *
 * Each link in a chain is stored as its distance from `nowhere`, a block of zeroes. So a link that
 * is not made yet leads to more zeroes, and generated code follows a whole chain with one check at
 * its end. */
#ifndef FLAMEGRIND_COUNTERS_H
#define FLAMEGRIND_COUNTERS_H

#include "track/context.h"

extern uint64_t nowhere[256];

enum { LONGEST_SLOT_PATH = 5 };

/* The index to take in each table of a chain. The last is the slot's index in its leaf. */
typedef struct SlotPath {
    unsigned length;
    uint16_t indexes[LONGEST_SLOT_PATH];
} SlotPath;

/* For a slot that is not inline. */
SlotPath slot_path(const Function *function, uint32_t slot);

/* Undoes a count that generated code made for this slot in `nowhere`. */
void counter_clear_nowhere(const Function *function, uint32_t slot);

/* NULL if the slot's leaf is not made yet. */
uint64_t *counter_find(Context *context, uint32_t slot);
/* Makes the leaf if need be, whatever the budget. */
uint64_t *counter_make(Tree *tree, Context *context, uint32_t slot);

/* Visits the slots that have memory, in rising order, some at a time. */
typedef void CounterVisitor(void *state, uint32_t first, uint64_t *words, uint32_t count);
void counters_visit(Context *context, CounterVisitor *visit, void *state);

#endif
