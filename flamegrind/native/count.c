/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "native/count.h"

#include "native/piece.h"

static bool is_at_leaf(const Emitter *it, const SlotAddress *address) {
    unsigned same = 0;
    while (same < address->hop_count && address->hops[same] == it->leaf.hops[same]) same++;
    return same && same == address->hop_count && same == it->leaf.hop_count;
}

Operand reach_slot(Emitter *it, uint32_t slot, Register through) {
    SlotAddress address = slot_address(it->function, slot);
    if (is_at_leaf(it, &address)) return at(SCRATCH, (intptr_t)address.offset);
    Register base = CONTEXT;
    for (unsigned i = 0; i < address.hop_count; i++, base = through)
        put_load(it->code, through, at(base, (intptr_t)address.hops[i]));
    if (base == SCRATCH) forget_leaf(it);
    return at(base, (intptr_t)address.offset);
}

/* The same, after making sure of its leaf. That may claim the flags. */
static Operand reach_counter(Emitter *it, uint32_t slot, Register through) {
    SlotAddress address = slot_address(it->function, slot);
    if (!address.hop_count || is_at_leaf(it, &address)) return reach_slot(it, slot, through);
    claim_flags(it);
    Exit *missing = exit_new(EXIT_LEAF, ASIDE_NOTHING);
    missing->slot = slot;
    missing->code = near(it->code->at);
    Operand counter = reach_slot(it, slot, through);
    put_test(it->code, through);
    branch_to_exit(it, IF_EQUAL, missing);
    if (through == SCRATCH) it->leaf = address;
    return counter;
}

static void add_to(Emitter *it, Operand counter, int32_t amount, Register through) {
    if (counter.base == through) claim_flags(it);
    if (it->flags_are_dead || it->aside != ASIDE_NOTHING) {
        put_with_constant(it->code, ADD, counter, amount);
        return;
    }
    forget_leaf(it);
    put_load(it->code, through, counter);
    put_address_of(it->code, through, at(through, amount));
    put_store(it->code, counter, through);
}

void count_slot(Emitter *it, uint32_t slot, Register through) {
    add_to(it, reach_counter(it, slot, through), 1, through);
}

/* Every endless run of the program passes such a block again and again. A return counts as one only
 * without shadow frames. With them, a call must have come before it, and a stub jumps on at once.
 */
static bool uses_up_slice(const Emitter *it) {
    const Run *run = &it->draft->run;
    const Transfer *transfer = &it->plan->exit.transfer;
    if (transfer->kind == TRANSFER_LINKED_CALL && transfer->site->callee->is_stub) return false;
    return transfer->kind != TRANSFER_RETURN && run->target < run->end;
}

bool block_needs_count(const Emitter *it) {
    return !(it->state & IS_COUNTED) && (it->block || uses_up_slice(it));
}

/* Only the counter's lowest byte is added to, and the slice is charged when that carries. */
static void count_and_use_up_slice(Emitter *it, Register through) {
    enum { TURNS = 256 };
    Operand counter = reach_counter(it, it->block->slot, through);
    put_increment_byte(it->code, counter);
    Code *carry = &cache.stubs;
    put_branch(it->code, IF_CARRY, carry->at);
    put_with_constant(carry, ADD, counter, TURNS);
    put_with_constant(carry, SUBTRACT, word(&machine.slice), TURNS);
    put_branch(carry, IF_NOT_NEGATIVE, it->code->at);
    put_jump(carry, exit_stub(it->slice_exit));
}

static void use_up_slice(Emitter *it, Register through) {
    bool resumes = !it->slice_exit;
    if (resumes) it->slice_exit = exit_new(EXIT_SLICE, ASIDE_NOTHING);
    if (it->block) {
        count_and_use_up_slice(it, through);
    } else {
        put_with_constant(it->code, SUBTRACT, word(&machine.slice), 1);
        branch_to_exit(it, IF_NEGATIVE, it->slice_exit);
    }
    if (resumes) *it->slice_exit = (Exit){.kind = EXIT_SLICE, .code = near(it->code->at)};
}

void count_block(Emitter *it, Register through) {
    if (!block_needs_count(it)) return;
    it->state |= IS_COUNTED;
    if (uses_up_slice(it)) claim_flags(it);
    if (it->block && clock_is_running)
        add_to(it, word(&machine.registers.clock), it->block->count * CLOCK_STEP, through);
    if (uses_up_slice(it))
        use_up_slice(it, through);
    else
        count_slot(it, it->block->slot, through);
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
    forget_leaf(it);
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
    put_into(code, ADD, reach_counter(it, block->slot, RCX), SCRATCH);
    if (clock_is_running) {
        put_multiply(code, SCRATCH, CLOCK_STEP);
        put_into(code, ADD, word(&machine.registers.clock), SCRATCH);
    }
    aim_jump(no_more, code->at);
    end_claims(it);
}
