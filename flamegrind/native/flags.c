/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "native/flags.h"

enum { FARTHEST = 16 };

unsigned flags_needed_at(Address address, const Draft *draft, const Fragment *fragment) {
    unsigned undecided = ALL_FLAGS, needed = 0;
    for (unsigned i = 0; undecided && i < FARTHEST; i++) {
        if (address < draft->stable_start || address >= draft->stable_end) break;
        Instruction it = amd64_decode((const uint8_t *)address, draft->stable_end - address);
        bool is_followed = it.kind == INSTRUCTION_JUMP;
        if (!is_followed && (it.kind != INSTRUCTION_PLAIN || !it.cannot_fault)) break;
        fragment_depends_on(fragment, address, it.length);
        needed |= undecided & it.flags_read;
        undecided &= ~(unsigned)(it.flags_read | it.flags_set);
        address += it.length + (is_followed ? (Address)it.displacement : 0);
    }
    return needed | undecided;
}
