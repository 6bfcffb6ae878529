/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Where a context keeps its slots. Most contexts run few of their function's blocks, so only the
 * first slots lie in the context. The rest lie in leaves, each made when it is first used:
 *
 *     context: | inline slots | a word for each near leaf | far |
 *                                  |                         |
 *                                  leaf                      table -> leaf
 *                                                                  -> table -> ... leaf
 *
 * The sizes are the function's Shape. Each word that leads on is stored as its distance from
 * `nowhere`, a block of zeroes. So one that is not made yet leads to more zeroes, and generated
 * code follows a whole chain with one check at its end. */
#ifndef FLAMEGRIND_COUNTERS_H
#define FLAMEGRIND_COUNTERS_H

#include "track/context.h"

extern uint64_t nowhere[256];

enum { LONGEST_SLOT_PATH = 5 };

/* The index to take among the context's words, then in each table, and last in the leaf. */
typedef struct SlotPath {
    unsigned hops;
    uint16_t indexes[1 + LONGEST_SLOT_PATH];
} SlotPath;

/* It never changes for a slot that exists. */
SlotPath slot_path(const Function *function, uint32_t slot);

/* How many words the function's next context needs. */
size_t counters_reserve(Function *function);

/* Undoes a count that generated code made for this slot in `nowhere`. */
void counter_clear_nowhere(const Function *function, uint32_t slot);

/* NULL if the slot's leaf is not made yet. */
uint64_t *counter_find(Context *context, uint32_t slot);
/* Makes the leaf if need be, whatever the budget. */
uint64_t *counter_make(Tree *tree, Context *context, uint32_t slot);

typedef struct UsedSlot {
    uint64_t *word;
    uint32_t slot;
} UsedSlot;

typedef LIST(UsedSlot) UsedSlots;

/* Replaces the list with the context's slots that are not 0, in rising order. */
void counters_list(Context *context, UsedSlots *used);

/* For a pass over a large tree, which would otherwise spend most of its time waiting for memory: at
 * the context with this index, starts to fetch the counters of those that come a little later. */
void counters_fetch_ahead(const Tree *tree, size_t index);

#endif
