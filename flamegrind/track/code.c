/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "track/code.h"

#include "base/arena.h"
#include "base/table.h"

enum {
    MOST_INLINE_SLOTS = 12,
    BYTES_PER_INLINE_SLOT = 7,
    MOST_NEAR_LEAVES = 64,
    BYTES_PER_NEAR_SLOT = 16,
    ASSUMED_SIZE = 256,
    /* A function such as an interpreter's loop gets large leaves, so that all of them are near. */
    SMALL_FUNCTION = 512,
    LARGE_FUNCTION = 4 << 10,
    HUGE_FUNCTION = 16 << 10,
};

FunctionList all_functions;
uint32_t all_sites_count;
bool code_is_priced;
static Table sites, blocks;

static uint8_t at_most(uint64_t number, uint8_t most) {
    return number < most ? (uint8_t)number : most;
}

static Shape first_shape(uint64_t size) {
    uint8_t inline_slots = at_most(2 + size / BYTES_PER_INLINE_SLOT, MOST_INLINE_SLOTS);
    uint8_t bits = size < SMALL_FUNCTION   ? 2
                   : size < LARGE_FUNCTION ? 3
                   : size < HUGE_FUNCTION  ? 4
                                           : 6;
    return (Shape){inline_slots, at_most(size / BYTES_PER_NEAR_SLOT >> bits, MOST_NEAR_LEAVES),
                   bits};
}

static uint32_t add_slot(Function *function, Slot slot) {
    *LIST_ADD(function->slots) = slot;
    return (uint32_t)function->slots.count - 1;
}

Function *function_new(struct Object *object, uint64_t address, uint64_t size, const char *symbol) {
    Function *function = arena_take(&permanent, sizeof *function);
    *LIST_ADD(all_functions) = function;
    *function = (Function){
        .group = function,
        .number = (uint32_t)all_functions.count,
        .shape = first_shape(size ? size : ASSUMED_SIZE),
        .object = object,
        .address = address,
        .size = size,
        .symbol = symbol,
    };
    if (code_is_priced) add_slot(function, (Slot){.kind = SLOT_LINK});
    return function;
}

Site *site_at(Function *function, int64_t offset) {
    Site *site = table_get(&sites, function->number, (uint64_t)offset);
    if (site) return site;
    site = arena_take(&permanent, sizeof *site);
    *site = (Site){.function = function,
                   .offset = offset,
                   .number = all_sites_count++,
                   .index = ++function->site_count,
                   .memo_slot = NO_SLOT};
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

void site_add_memo(Site *site) {
    if (site->memo_slot == NO_SLOT)
        site->memo_slot = add_slot(site->function, (Slot){.site = site, .kind = SLOT_LINK});
}

static bool has_lengths(const Block *block, const uint8_t *lengths, unsigned count) {
    if (block->count != count) return false;
    for (unsigned i = 0; i < count; i++)
        if (block->lengths[i] != lengths[i]) return false;
    return true;
}

static bool has_prices(const Block *block, const PriceId *prices, unsigned count) {
    for (unsigned i = 0; i < count; i++)
        if (block_prices(block)[i] != prices[i]) return false;
    return true;
}

Block *block_find(Function *function, int64_t offset, const uint8_t *lengths, unsigned count,
                  BlockEnd end, int64_t target) {
    static const PriceId free_of_cost[LONGEST_BLOCK];
    return block_find_priced(function, offset, lengths, free_of_cost, count, end, target);
}

Block *block_find_priced(Function *function, int64_t offset, const uint8_t *lengths,
                         const PriceId *prices, unsigned count, BlockEnd end, int64_t target) {
    unsigned priced = code_is_priced ? count : 0;
    /* By content, as a program may generate any number of different blocks at one address. */
    uint64_t key = hash_mix(hash_mix((uint64_t)offset, (uint64_t)target), end);
    for (unsigned i = 0; i < count; i++) key = hash_mix(key, lengths[i]);
    for (unsigned i = 0; i < priced; i++) key = hash_mix(key, prices[i]);
    for (Block *known; (known = table_get(&blocks, function->number, key)); key++)
        if (known->offset == offset && known->end == end && known->target == target &&
            has_lengths(known, lengths, count) && has_prices(known, prices, priced))
            return known;

    Block *block =
        arena_take(&permanent, sizeof *block + count + priced * sizeof *prices + (priced != 0));
    *block = (Block){.offset = offset,
                     .target = target,
                     .edge_slot = NO_SLOT,
                     .end = (uint8_t)end,
                     .count = (uint8_t)count};
    for (unsigned i = 0; i < count; i++) block->lengths[i] = lengths[i];
    for (unsigned i = 0; i < priced; i++) ((PriceId *)block_prices(block))[i] = prices[i];
    block->slot = add_slot(function, (Slot){block, NULL, SLOT_BLOCK, (uint8_t)count});
    table_put(&blocks, function->number, key, block);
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
