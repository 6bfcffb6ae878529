/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A call leaves its return address in x30. A callee that calls on saves it somewhere in its own
 * frame, below entry_sp: gcc at the bottom, clang at the top. A leaf never saves it. */
#include "cpu/calls.h"

#include "cpu/arm64/encoding.h"

enum { LONGEST_SEARCH = 8192, FRAME_RECORD = 16 }; /* bytes */

StackMemory cpu_peek_calls(Address inner_sp, Address outer_sp) {
    size_t size = outer_sp > inner_sp ? outer_sp - inner_sp : 1;
    const uint8_t *bytes = outer_sp >= inner_sp ? host_peek(inner_sp, size) : NULL;
    return bytes ? (StackMemory){inner_sp, {bytes, bytes + size}} : (StackMemory){0};
}

/* A call whose callee has no frame in this memory, or a huge one, cannot be shown to be false. */
bool cpu_shows_call(StackMemory memory, Address entry_sp, Address return_address) {
    size_t below = entry_sp - memory.start;
    for (size_t down = sizeof(Address); down <= below && down <= LONGEST_SEARCH;
         down += sizeof(Address)) {
        Cursor word = cursor_part(memory.bytes, below - down, sizeof(Address));
        if (cursor_number(&word, sizeof(Address)) == return_address) return true;
    }
    return memory.bytes.at && (below == 0 || below > LONGEST_SEARCH);
}

bool cpu_call_is_credible(Address entry_sp, Address return_address) {
    (void)entry_sp;
    const uint8_t *bytes = host_peek(return_address - INSTRUCTION_SIZE, INSTRUCTION_SIZE);
    if (!bytes) return false;
    uint32_t word = take_instruction(&(Cursor){bytes, bytes + INSTRUCTION_SIZE});
    return is_bl(word) || is_blr(word);
}

/* It must keep x30 somewhere, since the interrupted code may be a leaf. */
bool cpu_handler_made_call(Address sp_before, Address sp, Address return_address) {
    (void)return_address;
    return sp + FRAME_RECORD == sp_before;
}
