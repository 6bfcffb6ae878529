/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "native/copy.h"

#include "native/piece.h"

enum { ADDRESS_SIZE_PREFIX = 0x67, MODE_32 = 0x80, VEX_NOT_B = 0x20 };
enum { OPCODE_LOAD = 0x8b, OPCODE_LEA = 0x8d, MIDDLE_FIELD = 7 << 3 };

static const struct {
    Register which;
    unsigned bit;
} lendable[] = {{SCRATCH, HOLDS_SCRATCH}, {CONTEXT, HOLDS_CONTEXT}};

static void may_fault_here(Emitter *it, unsigned index, unsigned state, Register spare) {
    piece_add(it->draft->run.steps[index].address, it->block, it->state | state, spare);
}

static void lend_registers(Emitter *it, const Instruction *instruction) {
    if ((instruction->reads | instruction->writes) & 1 << SCRATCH) forget_leaf(it);
    if ((instruction->reads | instruction->writes) & 1 << CONTEXT &&
        !(it->state & CONTEXT_PARKED)) {
        put_store(it->code, word(&machine.parked_context), CONTEXT);
        it->state |= CONTEXT_PARKED;
    }
    for (size_t i = 0; i < COUNT_OF(lendable); i++) {
        Register which = lendable[i].which;
        if (!(instruction->reads & 1 << which) || it->state & lendable[i].bit) continue;
        put_load(it->code, which, word(machine_borrowed(which)));
        it->state |= lendable[i].bit;
    }
}

static void note_writes(Emitter *it, const Instruction *instruction) {
    for (size_t i = 0; i < COUNT_OF(lendable); i++) {
        if (!(instruction->writes & 1 << lendable[i].which)) continue;
        it->state |= lendable[i].bit;
        it->changed |= lendable[i].bit;
    }
}

static void store_changes(Emitter *it) {
    for (size_t i = 0; i < COUNT_OF(lendable); i++)
        if (it->changed & lendable[i].bit)
            put_store(it->code, word(machine_borrowed(lendable[i].which)), lendable[i].which);
    it->changed = 0;
}

void take_back_registers_lent(Emitter *it) {
    store_changes(it);
    if (it->state & CONTEXT_PARKED) put_load(it->code, CONTEXT, word(&machine.parked_context));
    it->state &= ~(unsigned)(HOLDS_SCRATCH | HOLDS_CONTEXT | CONTEXT_PARKED);
}

/* No instruction with a memory operand uses more than three of these. */
static Register unused_register(const Instruction *instruction) {
    static const Register candidates[] = {RSI, RDI, RBP, RBX};
    size_t i = 0;
    while ((instruction->reads | instruction->writes) & 1 << candidates[i]) i++;
    return candidates[i];
}

/* The operand becomes `spare + 0`, with a displacement as long as the old one. */
static void put_with_far_operand(Emitter *it, unsigned index, const Instruction *instruction,
                                 const uint8_t *bytes, Address operand) {
    Register spare = unused_register(instruction);
    put_store(it->code, word(&machine.spare), spare);
    put_constant(it->code, spare, operand);
    may_fault_here(it, index, 0, spare);
    uint8_t *copy = it->code->at, *modrm = copy + instruction->modrm_at;
    put_bytes(it->code, bytes, instruction->length);
    *modrm = MODE_32 | (*modrm & MIDDLE_FIELD) | spare;
    __builtin_memset(modrm + 1, 0, sizeof(int32_t));
    if (instruction->extension_at != NOWHERE) {
        uint8_t *extension = copy + instruction->extension_at;
        *extension = instruction->is_vex ? *extension | VEX_NOT_B : *extension & ~REX_B;
    }
    put_load(it->code, spare, word(&machine.spare));
}

/* `instruction` stands for the draft's at `index`, and may differ from it in all but its operand.
 */
static void put_instruction(Emitter *it, unsigned index, const Instruction *instruction,
                            const uint8_t *bytes) {
    const Instruction *original = &it->draft->instructions[index];
    lend_registers(it, instruction);
    uint8_t *copy = it->code->at;
    Address operand =
        it->draft->run.steps[index].address + original->length + (Address)original->displacement;
    int64_t distance = (int64_t)(operand - (Address)(copy + instruction->length));
    if (instruction->is_ip_relative && !fits_32_bits(distance)) {
        put_with_far_operand(it, index, instruction, bytes, operand);
        return;
    }
    if (!instruction->cannot_fault) may_fault_here(it, index, 0, NO_REGISTER);
    put_bytes(it->code, bytes, instruction->length);
    if (instruction->is_ip_relative)
        __builtin_memcpy(copy + instruction->modrm_at + 1, &distance, sizeof(int32_t));
}

/* Loads an instruction's only operand, or its address, into SCRATCH. */
static void put_operand_to_scratch(Emitter *it, unsigned index, unsigned opcode) {
    const Instruction *original = &it->draft->instructions[index];
    const uint8_t *modrm = draft_bytes(it->draft, index) + original->modrm_at;
    uint8_t bytes[LONGEST_INSTRUCTION];
    Code made = {.at = bytes};
    if (original->segment && opcode == OPCODE_LOAD) put_byte(&made, original->segment);
    if (original->has_short_address) put_byte(&made, ADDRESS_SIZE_PREFIX);
    put_byte(&made, REX | REX_W | REX_R | (original->rex & (REX_X | REX_B)));
    put_byte(&made, opcode);
    put_byte(&made, (*modrm & ~MIDDLE_FIELD) | (SCRATCH & 7) << 3);
    put_bytes(&made, modrm + 1, original->length - original->modrm_at - 1u);

    Instruction load = amd64_decode(bytes, (size_t)(made.at - bytes));
    store_changes(it);
    put_instruction(it, index, &load, bytes);
    take_back_registers_lent(it);
}

/* The program sized its buffer by VEX's cpuid, so it must not get the components that VEX hides. */
static void copy_xsave(Emitter *it, unsigned index) {
    const Instruction *instruction = &it->draft->instructions[index];
    Code *code = it->code;
    put_operand_to_scratch(it, index, OPCODE_LEA);
    put_store(code, word(&machine.rax), RAX);
    put_store(code, word(&machine.spare), RDX);
    put_load_byte(code, RAX, in(RAX));
    put_load_byte(code, RAX, at(RAX, (intptr_t)machine.known_components));
    put_constant(code, RDX, 0);

    may_fault_here(it, index, RAX_IS_ASIDE, RDX);
    if (instruction->segment) put_byte(code, instruction->segment);
    put_byte(code, REX | REX_B | (instruction->rex & REX_W));
    put_byte(code, 0x0f);
    put_byte(code, instruction->opcode);
    put_byte(code,
             (draft_bytes(it->draft, index)[instruction->modrm_at] & MIDDLE_FIELD) | (SCRATCH & 7));
    put_load(code, RAX, word(&machine.rax));
    put_load(code, RDX, word(&machine.spare));
}

void copy_instruction(Emitter *it, unsigned index) {
    const Instruction *instruction = &it->draft->instructions[index];
    if (instruction->kind == INSTRUCTION_XSAVE) {
        copy_xsave(it, index);
        return;
    }
    put_instruction(it, index, instruction, draft_bytes(it->draft, index));
    note_writes(it, instruction);
    /* A thread that spins should soon let the others run. */
    if (!instruction->map && instruction->opcode == OPCODE_PAUSE && instruction->repeat)
        put_store_constant(it->code, word(&machine.slice), 0);
}

void check_popped_flags(Emitter *it) {
    enum { TRAP_NESTED_AND_ALIGNMENT = 0x44100 };
    Exit *odd = exit_new(EXIT_ODD_FLAGS, ASIDE_NOTHING);
    odd->target = it->draft->run.steps[0].address;
    may_fault_here(it, 0, 0, NO_REGISTER);
    put_test_32(it->code, at(RSP, 0), TRAP_NESTED_AND_ALIGNMENT);
    branch_to_exit(it, IF_NOT_EQUAL, odd);
}

void copy_target_to_scratch(Emitter *it) {
    put_operand_to_scratch(it, it->draft->body, OPCODE_LOAD);
}

void copy_push_of_return_address(Emitter *it) {
    Address end = it->draft->run.end;
    may_fault_here(it, it->draft->body, 0, NO_REGISTER);
    if (fits_32_bits((int64_t)end)) {
        put_push_constant(it->code, (int32_t)end);
        return;
    }
    Address *constant = cache_take(&cache.records, sizeof *constant);
    *constant = end;
    put_push(it->code, word(constant));
}

void copy_return_address_to_scratch(Emitter *it, bool pops) {
    may_fault_here(it, it->draft->body, 0, NO_REGISTER);
    forget_leaf(it);
    if (pops)
        put_pop(it->code, SCRATCH);
    else
        put_load(it->code, SCRATCH, at(RSP, 0));
}

void copy_repeat(Emitter *it) {
    const Draft *draft = it->draft;
    if (it->block) put_store(it->code, word(&machine.repeats_before), RCX);
    may_fault_here(it, draft->body, it->block ? IS_REPEATING : 0, NO_REGISTER);
    put_bytes(it->code, draft_bytes(draft, draft->body), draft_closing(draft)->length);
}

void check_for_changes(Emitter *it) {
    const uint8_t *bytes = draft_bytes(it->draft, 0);
    size_t size = it->draft->run.end - (Address)bytes, step = size < sizeof(uint32_t) ? 1 : 4;
    claim_flags(it);
    Exit *stale = exit_new(EXIT_STALE, it->aside);
    stale->target = (Address)bytes;
    forget_leaf(it);
    put_constant(it->code, SCRATCH, (Address)bytes);
    for (size_t done = 0; done < size; done += step) {
        size_t offset = done + step > size ? size - step : done;
        Cursor expected = {bytes + offset, bytes + size};
        /* Reading a mapped file may fault, as running it would. */
        may_fault_here(it, 0, RAX_IS_ASIDE | FLAGS_ARE_IN_AX, NO_REGISTER);
        if (step == 1)
            put_compare_byte(it->code, at(SCRATCH, (intptr_t)offset), cursor_byte(&expected));
        else
            put_compare_32(it->code, at(SCRATCH, (intptr_t)offset), cursor_number(&expected, 4));
        branch_to_exit(it, IF_NOT_EQUAL, stale);
    }
}
