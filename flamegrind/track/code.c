/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "track/code.h"

#include "base/arena.h"
#include "base/table.h"

/* The first slots lie in the context itself, where they need no check. A small function gets
 * enough for all its blocks, and a large one enough for the way in. */
enum { FEWEST_INLINE_SLOTS = 1, MOST_INLINE_SLOTS = 11, BYTES_PER_SLOT = 7 };

FunctionList all_functions;
static Table sites, blocks;

Function *function_new(struct Object *object, uint64_t address, uint64_t size, const char *symbol) {
    Function *function = arena_take(&permanent, sizeof *function);
    *LIST_ADD(all_functions) = function;
    uint64_t slots = size ? FEWEST_INLINE_SLOTS + size / BYTES_PER_SLOT : MOST_INLINE_SLOTS / 2;
    *function = (Function){
        .group = function,
        .number = (uint32_t)all_functions.count,
        .inline_slots = (uint8_t)(slots < MOST_INLINE_SLOTS ? slots : MOST_INLINE_SLOTS),
        .object = object,
        .address = address,
        .size = size,
        .symbol = symbol,
    };
    return function;
}

static uint32_t add_slot(Function *function, Slot slot) {
    *LIST_ADD(function->slots) = slot;
    return (uint32_t)function->slots.count - 1;
}

Site *site_at(Function *function, int64_t offset) {
    Site *site = table_get(&sites, function->number, (uint64_t)offset);
    if (site) return site;
    site = arena_take(&permanent, sizeof *site);
    *site = (Site){.function = function, .offset = offset, .index = ++function->site_count};
    table_put(&sites, function->number, (uint64_t)offset, site);
    return site;
}

bool site_bind(Site *site, Function *callee, uint8_t how) {
    if (!site->callee) {
        site->callee = callee;
        site->how = how;
        site->link_slot = add_slot(site->function, (Slot){.site = site, .kind = SLOT_LINK});
    }
    return site->callee == callee && site->how == how;
}

static bool has_lengths(const Block *block, const uint8_t *lengths, unsigned count) {
    if (block->count != count) return false;
    for (unsigned i = 0; i < count; i++)
        if (block->lengths[i] != lengths[i]) return false;
    return true;
}

Block *block_find(Function *function, int64_t offset, const uint8_t *lengths, unsigned count,
                  BlockEnd end, int64_t target) {
    Block *first = table_get(&blocks, function->number, (uint64_t)offset);
    for (Block *known = first; known; known = known->variant)
        if (known->end == end && known->target == target && has_lengths(known, lengths, count))
            return known;

    Block *block = arena_take(&permanent, sizeof *block + count);
    *block = (Block){.variant = first,
                     .offset = offset,
                     .target = target,
                     .edge_slot = NO_SLOT,
                     .end = (uint8_t)end,
                     .count = (uint8_t)count};
    for (unsigned i = 0; i < count; i++) block->lengths[i] = lengths[i];
    block->slot = add_slot(function, (Slot){block, NULL, SLOT_BLOCK, (uint8_t)count});
    table_put(&blocks, function->number, (uint64_t)offset, block);
    return block;
}

uint32_t block_edge_slot(Function *function, Block *block, bool taken) {
    if (block->edge_slot == NO_SLOT) {
        block->edge_slot = add_slot(function, (Slot){.block = block, .kind = SLOT_EDGE});
        block->edge_is_taken = taken;
    }
    return block->edge_slot;
}

bool block_is_in(const Block *block, const Function *function) {
    return block->slot < function->slots.count && function->slots.items[block->slot].block == block;
}

int64_t block_offset(const Block *block, unsigned index) {
    int64_t offset = block->offset;
    for (unsigned i = 0; i < index; i++) offset += block->lengths[i];
    return offset;
}
