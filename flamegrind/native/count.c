/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "native/count.h"

#include "engine/layout.h"
#include "native/piece.h"

Operand reach_slot(Emitter *it, uint32_t slot, Register through) {
    SlotAddress address = slot_address(it->function, slot);
    Register base = CONTEXT;
    for (unsigned i = 0; i < address.hop_count; i++, base = through)
        put_load(it->code, through, at(base, (intptr_t)address.hops[i]));
    return at(base, (intptr_t)address.offset);
}

/* Leaves by a new exit if the counter's leaf is missing. NULL for a counter that needs none. */
static Exit *check_leaf(Emitter *it, Operand counter, ExitKind kind) {
    if (counter.base == CONTEXT) return NULL;
    claim_flags(it);
    Exit *exit = exit_new(kind, ASIDE_NOTHING);
    put_test(it->code, counter.base);
    branch_to_exit(it, IF_EQUAL, exit);
    return exit;
}

static void add_to(Emitter *it, Operand counter, int32_t amount, Register through) {
    if (it->flags_are_dead || it->aside != ASIDE_NOTHING) {
        put_with_constant(it->code, ADD, counter, amount);
        return;
    }
    put_load(it->code, through, counter);
    put_address_of(it->code, through, at(through, amount));
    put_store(it->code, counter, through);
}

void count_slot(Emitter *it, uint32_t slot, Register through) {
    Operand counter = reach_slot(it, slot, through);
    Exit *missing = check_leaf(it, counter, EXIT_LEAF);
    add_to(it, counter, 1, through);
    if (!missing) return;
    missing->slot = slot;
    missing->code = near(it->code->at);
}

void use_up_slice(Emitter *it, const Exit *exit) {
    put_with_constant(it->code, SUBTRACT, word(&machine.slice), 1);
    branch_to_exit(it, IF_NEGATIVE, exit);
}

bool block_needs_count(const Emitter *it) {
    return !(it->state & IS_COUNTED) && (it->block || draft_goes_back(it->draft));
}

void count_block(Emitter *it, Register through) {
    if (!block_needs_count(it)) return;
    it->state |= IS_COUNTED;
    bool closes_loop = draft_goes_back(it->draft);
    if (closes_loop) claim_flags(it);
    if (it->block) count_slot(it, it->block->slot, through);
    if (it->block && clock_is_running)
        add_to(it, word(&machine.registers.clock), it->block->count * CLOCK_STEP, through);
    if (!closes_loop) return;
    it->slice_exit = exit_new(EXIT_SLICE, ASIDE_NOTHING);
    use_up_slice(it, it->slice_exit);
    it->slice_exit->code = near(it->code->at);
    it->slice_exit->link = NULL;
}

Block *repeat_block_of(Function *function, const Block *block) {
    unsigned last = block->count - 1u;
    return block_find(function, block_offset(block, last), &block->lengths[last], 1, END_REPEAT, 0);
}

static bool compares(const Instruction *repeat) {
    enum { CMPS = 0xa6, SCAS = 0xae };
    return (repeat->opcode & ~1) == CMPS || (repeat->opcode & ~1) == SCAS;
}

/* A rep instruction counts once for each turn, and once more for finding rcx at 0. One that a
 * comparison stopped never finds that. Its own block has counted one of these. */
void count_repeats(Emitter *it) {
    enum { WHILE_EQUAL = 0xf3 };
    const Instruction *repeat = draft_closing(it->draft);
    Block *block = repeat_block_of(it->function, it->block);
    Code *code = it->code;
    put_load(code, SCRATCH, word(&machine.repeats_before));
    if (compares(repeat)) {
        uint8_t *ran_out =
            put_branch(code, repeat->repeat == WHILE_EQUAL ? IF_EQUAL : IF_NOT_EQUAL, NULL);
        put_address_of(code, SCRATCH, at(SCRATCH, -1));
        aim_jump(ran_out, code->at);
    }
    claim_flags_and_rcx(it);
    put_with(code, SUBTRACT, SCRATCH, in(RCX));
    put_test(code, SCRATCH);
    uint8_t *no_more = put_branch(code, IF_NOT_GREATER, NULL);
    Operand counter = reach_slot(it, block->slot, RCX);
    Exit *missing = check_leaf(it, counter, EXIT_REPEATS);
    put_into(code, ADD, counter, SCRATCH);
    if (clock_is_running) {
        put_multiply(code, SCRATCH, CLOCK_STEP);
        put_into(code, ADD, word(&machine.registers.clock), SCRATCH);
    }
    aim_jump(no_more, code->at);
    if (missing) *missing = (Exit){EXIT_REPEATS, near(code->at), .block = block};
    end_claims(it);
}
