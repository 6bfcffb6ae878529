/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "native/flags.h"

enum { FARTHEST = 16 };

bool faults_see_flags;

unsigned flags_needed_at(Address address, const Draft *draft, const Fragment *fragment) {
    unsigned undecided = ALL_FLAGS, needed = 0;
    for (unsigned i = 0; undecided && i < FARTHEST; i++) {
        if (address < draft->stable_start || address >= draft->stable_end) break;
        Instruction it = amd64_decode((const uint8_t *)address, draft->stable_end - address);
        bool is_followed = it.kind == INSTRUCTION_JUMP || it.kind == INSTRUCTION_CALL;
        if (it.kind != INSTRUCTION_PLAIN && !is_followed) break;
        if (faults_see_flags && !it.cannot_fault && it.kind != INSTRUCTION_JUMP) break;
        fragment_depends_on(fragment, address, it.length);
        needed |= undecided & it.flags_read;
        undecided &= ~(unsigned)(it.flags_read | it.flags_set);
        address += it.length + (is_followed ? (Address)it.displacement : 0);
    }
    return needed | undecided;
}
