/* SPDX-License-Identifier: GPL-2.0-or-later */
/* How often each instruction ran in the selected stacks, whichever event is selected. */
#ifndef FLAMEGRIND_ANALYSE_INSTRUCTIONS_H
#define FLAMEGRIND_ANALYSE_INSTRUCTIONS_H

#include "analyse/selection.h"
#include "util/graph.h"

typedef struct {
    uint64_t *counts; /* per block */
    Groups blocks;    /* by Code.same */
} Flow;

Flow flow_new(const Selection *selection);
void flow_free(Flow *flow);

typedef struct {
    int64_t offset;
    uint64_t count;
    Id frame;
    uint32_t size;
} Instruction;

typedef ARRAY(Instruction) Instructions;

/* Replaces `instructions` with those that ran in `code`, which is a Code.same, by rising offset. */
void code_instructions(const Selection *selection, const Flow *flow, Id code,
                       Instructions *instructions);

/* Replaces `instructions` with those of a block's pieces, each with a count of 1. A point is one
 * instruction of size 1. */
void block_instructions(const Selection *selection, Id block, Instructions *instructions);

/* The index of the instruction that holds the offset, or NONE. */
Id instruction_at(const Instructions *instructions, int64_t offset);

#endif
