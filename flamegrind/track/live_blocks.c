/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "track/live_blocks.h"

#include "base/table.h"

enum { LEAST_CAPACITY = 1 << 10, SPARSEST = 16 };

/* Open addressing, at most three quarters full. */
static LiveBlock *blocks;
static size_t count, capacity;

static size_t home_of(Address address) {
    return hash_mix(0, address) & (capacity - 1);
}

static size_t find(Address address) {
    size_t i = home_of(address);
    while (blocks[i].address && blocks[i].address != address) i = (i + 1) & (capacity - 1);
    return i;
}

static void resize(size_t wanted) {
    LiveBlock *old = blocks;
    size_t old_capacity = capacity;
    blocks = host_allocate(wanted * sizeof *blocks);
    host_prepare(blocks, wanted * sizeof *blocks);
    capacity = wanted;
    for (size_t i = 0; i < old_capacity; i++)
        if (old[i].address) blocks[find(old[i].address)] = old[i];
    host_release(old, old_capacity * sizeof *old);
}

LiveBlock live_block_add(LiveBlock block) {
    if (4 * count >= 3 * capacity) resize(capacity ? 2 * capacity : LEAST_CAPACITY);
    LiveBlock *place = &blocks[find(block.address)], replaced = *place;
    count += !replaced.address;
    *place = block;
    return replaced;
}

/* Moves later blocks back into the hole, wherever a search for them would have passed it. */
static void close_hole(size_t hole) {
    size_t mask = capacity - 1;
    for (size_t i = (hole + 1) & mask; blocks[i].address; i = (i + 1) & mask) {
        if (((i - home_of(blocks[i].address)) & mask) < ((i - hole) & mask)) continue;
        blocks[hole] = blocks[i];
        hole = i;
    }
    blocks[hole] = (LiveBlock){0};
}

LiveBlock live_block_remove(Address address) {
    if (!count || !address) return (LiveBlock){0};
    size_t index = find(address);
    LiveBlock removed = blocks[index];
    if (!removed.address) return removed;
    close_hole(index);
    if (--count < capacity / SPARSEST && capacity > LEAST_CAPACITY) resize(capacity / 2);
    return removed;
}

void live_blocks_clear(void (*visit)(LiveBlock block)) {
    for (size_t i = 0; i < capacity; i++)
        if (blocks[i].address) visit(blocks[i]);
    host_release(blocks, capacity * sizeof *blocks);
    blocks = NULL;
    count = capacity = 0;
}

void live_block_fetch(Address address) {
    if (capacity) host_fetch(&blocks[home_of(address)]);
}
