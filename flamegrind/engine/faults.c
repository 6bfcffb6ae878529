/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "engine/faults.h"

#include "track/counters.h"
#include "track/enter.h"
#include "track/locate.h"

FaultMarks fault_marks;

void block_recount(Thread *thread, const Block *block, int64_t change) {
    Context *context = context_for_counter(thread->tree, thread->registers.context, block->slot);
    *counter_make(thread->tree, context, block->slot) += (uint64_t)change;
    if (clock_is_running) thread->registers.clock += (uint64_t)change * block->count * CLOCK_STEP;
}

/* How many of a block's instructions come before `offset`, or -1 if it cannot be the one. */
static int instructions_before(Context *context, const Block *block, int64_t offset) {
    if (!block_is_in(block, context->function)) return -1;
    int64_t at = block->offset;
    int count = 0;
    while (count < block->count && at < offset) at += block->lengths[count++];
    if (at != offset || count == block->count) return -1;
    const uint64_t *counter = counter_find(context, block->slot);
    return counter && *counter ? count : -1;
}

/* Blocks that hold one instruction end alike, unless cut short. So any of them that has run here
 * will do: the counts per instruction come out the same. */
static Block *find_block(Context *context, int64_t offset) {
    if (fault_marks.block && instructions_before(context, fault_marks.block, offset) >= 0)
        return fault_marks.block;
    const Function *function = context->function;
    for (size_t i = function->slots.count; i-- > 0;) {
        Block *block = function->slots.items[i].block;
        if (function->slots.items[i].kind == SLOT_BLOCK && !block->is_cut_short &&
            block->end != END_FAULT && instructions_before(context, block, offset) >= 0)
            return block;
    }
    return NULL;
}

Address fault_uncount(Thread *thread, Address ip) {
    if (fault_marks.division) ip = fault_marks.division;
    Context *context = thread->registers.context;
    Function *function = context->function;
    int64_t offset = (int64_t)(ip - function_start(function));
    Block *block = find_block(context, offset);
    faults_forget_marks();
    if (!block) return ip;

    unsigned done = (unsigned)instructions_before(context, block, offset);
    block_recount(thread, block, -1);
    if (done)
        block_recount(thread,
                      block_find_priced(function, block->offset, block->lengths,
                                        block_prices(block), done, END_FAULT, 0),
                      1);
    return ip;
}
