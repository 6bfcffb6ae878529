/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The heap's live blocks, by address. Its memory follows their number. */
#ifndef FLAMEGRIND_LIVE_BLOCKS_H
#define FLAMEGRIND_LIVE_BLOCKS_H

#include "base/host.h"

typedef struct LiveBlock {
    Address address; /* 0 for no block */
    uint64_t size;
    struct Account *account;
} LiveBlock;

/* Returns the block that it replaces, if one had the same address. */
LiveBlock live_block_add(LiveBlock block);
/* Returns the block that was there, if any. */
LiveBlock live_block_remove(Address address);
/* Removes every block, and hands each to `visit`. */
void live_blocks_clear(void (*visit)(LiveBlock block));

/* Says that this address will soon be asked for. */
void live_block_fetch(Address address);

#endif
