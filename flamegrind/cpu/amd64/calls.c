/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A call pushes its return address, so that is the word at its entry_sp. */
#include "cpu/calls.h"

StackMemory cpu_peek_calls(Address inner_sp, Address outer_sp) {
    size_t size = outer_sp - inner_sp + sizeof(Address);
    const uint8_t *bytes = outer_sp >= inner_sp ? host_peek(inner_sp, size) : NULL;
    return bytes ? (StackMemory){inner_sp, {bytes, bytes + size}} : (StackMemory){0};
}

bool cpu_shows_call(StackMemory memory, Address entry_sp, Address return_address) {
    Address found;
    Cursor word = cursor_part(memory.bytes, entry_sp - memory.start, sizeof found);
    if (!word.at) return false;
    __builtin_memcpy(&found, word.at, sizeof found);
    return found == return_address;
}

bool cpu_call_is_credible(Address entry_sp, Address return_address) {
    return cpu_shows_call(cpu_peek_calls(entry_sp, entry_sp), entry_sp, return_address);
}

bool cpu_handler_made_call(Address sp_before, Address sp, Address return_address) {
    return sp < sp_before && cpu_call_is_credible(sp, return_address);
}
