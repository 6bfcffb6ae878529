/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "native/machine.h"

#include "native/floating.h"
#include "tool/schedule.h"

#include <cpuid.h>

enum { VECTORS = 16, VECTOR_SIZE = 32, UPPER_HALF = 16, X87_SSE_AVX = 7 };
/* Bit 1 is always set. The alignment check stays in the guest state, as under VEX. */
enum { RUNNING_FLAGS = 0x200cd5, RESERVED_FLAG = 2 };

Machine machine;
const uint8_t *machine_gates[ASIDE_FLAGS_AND_RCX + 1];

const uint8_t *machine_way_in;

const char *machine_lacks(void) {
    unsigned eax, ebx, ecx, edx;
    __cpuid(0x80000001, eax, ebx, ecx, edx);
    return ecx & bit_LAHF_LM ? NULL : "the processor has no lahf instruction";
}

static bool has_avx(void) {
    VexArchInfo host;
    VG_(machine_get_VexArchInfo)(NULL, &host);
    return host.hwcaps & VEX_HWCAPS_AMD64_AVX;
}

/* While a gate runs, SCRATCH points to the guest state. */
static Operand guest_register(Register which) {
    return at(SCRATCH, (intptr_t)(offsetof(Guest, guest_RAX) + which * sizeof(ULong)));
}

static Operand guest_vector(unsigned number, unsigned half) {
    return at(SCRATCH, (intptr_t)offsetof(Guest, guest_YMM0) + number * VECTOR_SIZE + half);
}

static void put_vector_loads(Code *code, Vector kind) {
    for (unsigned i = 0; i < VECTORS; i++) put_vector_load(code, kind, i, guest_vector(i, 0));
}

/* Loading whole ymm registers slows all later SSE code, so do it only if an upper half is in use.
 */
static void put_avx_loads(Code *code) {
    put_vector_load(code, AVX_128, 0, guest_vector(0, UPPER_HALF));
    for (unsigned i = 1; i < VECTORS; i++) put_vector_or(code, guest_vector(i, UPPER_HALF));
    put_vector_test(code);
    uint8_t *to_whole = put_branch(code, IF_NOT_EQUAL, NULL);
    put_vector_loads(code, AVX_128);
    uint8_t *to_end = put_jump(code, NULL);
    aim_jump(to_whole, code->at);
    put_vector_loads(code, AVX_256);
    aim_jump(to_end, code->at);
}

static void put_way_in(Code *code) {
    put_store(code, word(&machine.host_frame), RBP);
    put_store(code, word(&machine.host_sp), RSP);
    put_load(code, SCRATCH, word(&machine.guest));
    if (has_avx())
        put_avx_loads(code);
    else
        put_vector_loads(code, SSE_128);
    put_address_of(code, RSP, word(&machine.flags));
    put_pop_flags(code);
    for (Register each = RAX; each <= R15; each++)
        if (each != SCRATCH && each != CONTEXT) put_load(code, each, guest_register(each));
    put_load(code, CONTEXT, word(&machine.registers.context));
    put_load(code, SCRATCH, word(&machine.scratch));
    put_jump_to(code, word(&machine.resume));
}

static void put_way_out(Code *code) {
    put_store(code, word(&machine.scratch), SCRATCH);
    put_store(code, word(&machine.registers.context), CONTEXT);
    put_load(code, SCRATCH, word(&machine.guest));
    for (Register each = RAX; each <= R15; each++)
        if (each != SCRATCH && each != CONTEXT) put_store(code, guest_register(each), each);
    put_address_of(code, RSP, word(&machine.flags + 1));
    put_push_flags(code);
    put_load(code, RSP, word(&machine.host_sp));
    put_load(code, RBP, word(&machine.host_frame));
    put_clear_direction(code);
    for (unsigned i = 0; i < VECTORS; i++)
        put_vector_store(code, has_avx() ? AVX_256 : SSE_128, guest_vector(i, 0), i);
    if (has_avx()) put_clear_upper_halves(code);
    put_jump_to(code, word(&machine.host_ip));
}

void put_flags_aside(Code *code) {
    put_store(code, word(&machine.rax), RAX);
    put_flags_to_ax(code);
}

void put_back(Code *code, Aside aside, bool with_flags) {
    if (aside == ASIDE_FLAGS_AND_RCX) put_load(code, RCX, word(&machine.rcx));
    if (aside == ASIDE_NOTHING) return;
    if (with_flags) put_flags_from_ax(code);
    put_load(code, RAX, word(&machine.rax));
}

void machine_make_gates(void) {
    Code *code = &cache.gates;
    machine_way_in = code->at;
    put_way_in(code);
    machine_gates[ASIDE_FLAGS_AND_RCX] = code->at;
    put_load(code, RCX, word(&machine.rcx));
    machine_gates[ASIDE_FLAGS] = code->at;
    put_back(code, ASIDE_FLAGS, true);
    machine_gates[ASIDE_NOTHING] = code->at;
    put_way_out(code);
    for (unsigned i = 0; i < COUNT_OF(machine.known_components); i++)
        machine.known_components[i] = i & X87_SSE_AVX;
}

void machine_take(Guest *guest) {
    machine.guest = guest;
    heap_log.thread = running_thread;
    machine.registers = *registers_in(guest);
    *machine_borrowed(SCRATCH) = *machine_register(SCRATCH);
    *machine_borrowed(CONTEXT) = *machine_register(CONTEXT);
    machine.flags = (LibVEX_GuestAMD64_get_rflags(guest) & RUNNING_FLAGS) | RESERVED_FLAG;
    floating_take(guest);
}

void machine_give_back(void) {
    Guest *guest = machine.guest;
    floating_give_back(guest);
    heap_read_log();
    *registers_in(guest) = machine.registers;
    *machine_register(SCRATCH) = *machine_borrowed(SCRATCH);
    *machine_register(CONTEXT) = *machine_borrowed(CONTEXT);
    ULong alignment_check = guest->guest_ACFLAG;
    LibVEX_GuestAMD64_put_rflags(machine.flags & RUNNING_FLAGS, guest);
    guest->guest_ACFLAG = alignment_check;
}
