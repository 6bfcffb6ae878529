/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The table in which returns and computed transfers look up the code for their target. It is
 * indexed by the target's low 16 bits. Generated code tries that entry, and a shared routine the
 * ones after it. */
#ifndef FLAMEGRIND_TARGETS_H
#define FLAMEGRIND_TARGETS_H

#include "native/assemble.h"

void targets_start(void);
void targets_add(Address address, const uint8_t *code);
/* Only if the address is there already. */
void targets_update(Address address, const uint8_t *code);
void targets_forget(void);

/* Goes to the address in SCRATCH, from a state of ASIDE_FLAGS_AND_RCX. */
void put_dispatch(Code *code);

#endif
