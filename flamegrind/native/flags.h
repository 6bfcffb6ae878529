/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Finds where nobody can see the flags, so that generated code may change them without saving them:
 * where the program sets them all before it reads any.
 * A signal handler, gdb or a core dump sees them at any instruction that may fault, so such an
 * instruction counts as reading them all. Ignoring that would gain about 2%. */
#ifndef FLAMEGRIND_FLAGS_H
#define FLAMEGRIND_FLAGS_H

#include "native/draft.h"
#include "native/fragment.h"

/* The flags that matter before an instruction, given those that matter after it. */
static inline unsigned flags_before(const Instruction *it, unsigned after) {
    if (!it->cannot_fault) return ALL_FLAGS;
    return (after & ~it->flags_set) | it->flags_read;
}

/* The flags that may matter at an address outside the draft. The fragment comes to depend on the
 * code that shows it. */
unsigned flags_needed_at(Address address, const Draft *draft, const Fragment *fragment);

#endif
