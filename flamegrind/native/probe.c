/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "native/probe.h"

#define NEXT word(&heap_log.next)
#define END word(&heap_log.end)
#define FIELD(call, name) at(call, offsetof(HeapCall, name))

static void put_allocator(Code *code, Register call, Allocator allocator) {
    put_store_constant_32(code, FIELD(call, allocator), allocator_bits(allocator));
}

static void put_argument(Code *code, Operand field, unsigned number) {
    static const Register arguments[] = {RDI, RSI, RDX, RCX};
    if (number) put_store(code, field, arguments[number - 1]);
}

static void mark_frame(Code *code, Address marks) {
    put_load(code, SCRATCH, word(&machine.registers.top));
    put_store(code, word(&machine.spare), CONTEXT);
    put_constant(code, CONTEXT, marks);
    put_into(code, OR, at(SCRATCH, FRAME_RETURN_ADDRESS), CONTEXT);
    put_load(code, CONTEXT, word(&machine.spare));
}

void put_entry_probe(Emitter *it) {
    Code *code = it->code;
    Allocator allocator = it->plan->allocator;
    claim_flags(it);
    forget_leaf(it);
    Exit *full = exit_new(EXIT_HEAP_LOG, ASIDE_NOTHING);
    full->code = near(code->at);
    put_load(code, SCRATCH, NEXT);
    put_with(code, COMPARE, SCRATCH, END);
    branch_to_exit(it, IF_NOT_BELOW, full);

    put_allocator(code, SCRATCH, allocator);
    put_store(code, FIELD(SCRATCH, context), CONTEXT);
    put_store(code, FIELD(SCRATCH, sp), RSP);
    put_argument(code, FIELD(SCRATCH, block), allocator.block);
    put_argument(code, FIELD(SCRATCH, size), allocator.size);
    put_argument(code, FIELD(SCRATCH, count), allocator.count);
    put_with_constant(code, ADD, in(SCRATCH), sizeof(HeapCall));
    put_store(code, NEXT, SCRATCH);
    if (allocator_frame_marks(allocator)) mark_frame(code, allocator_frame_marks(allocator));
    end_claims(it);
}

void put_return_probe(Code *code, const uint8_t *otherwise) {
    static const Address mark = FRAME_ALLOCATES;
    put_with(code, XOR, RSP, at(SCRATCH, FRAME_RETURN_ADDRESS));
    put_with(code, COMPARE, RSP, word(&mark));
    put_branch(code, IF_NOT_EQUAL, otherwise);
    put_load(code, RSP, NEXT);
    put_with(code, COMPARE, RSP, END);
    put_branch(code, IF_NOT_BELOW, otherwise);

    put_allocator(code, RSP, (Allocator){.action = HEAP_RETURN});
    put_store(code, word(&machine.spare), CONTEXT);
    put_load(code, CONTEXT, word(&machine.rax));
    put_store(code, FIELD(RSP, block), CONTEXT);
    put_load(code, CONTEXT, at(SCRATCH, FRAME_SP));
    put_store(code, FIELD(RSP, sp), CONTEXT);
    put_load(code, CONTEXT, word(&machine.spare));
    put_with_constant(code, ADD, in(RSP), sizeof(HeapCall));
    put_store(code, NEXT, RSP);
    put_load(code, RSP, word(&mark));
    put_into(code, XOR, at(SCRATCH, FRAME_RETURN_ADDRESS), RSP);
}
