/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What is known of the program's code: its functions, their blocks and their call sites. All are
 * permanent, and hold offsets rather than addresses, so they outlive an unloaded library. */
#ifndef FLAMEGRIND_CODE_H
#define FLAMEGRIND_CODE_H

#include "base/format.h"
#include "base/list.h"
#include "base/table.h"
#include "track/price.h"

typedef struct Function Function;

enum { NO_SLOT = UINT32_MAX >> 1, LONGEST_BLOCK = 128 };

/* An instruction from which control reaches another function, or at which a thread waits. */
typedef struct Site {
    Function *function;
    int64_t offset;
    uint32_t number;    /* among all sites, from 0 */
    uint32_t index;     /* among the function's sites, from 1 */
    uint32_t link_slot; /* with `callee`: where a context keeps the callee's context */
    uint32_t memo_slot; /* where it keeps the site's latest edge (see edge.h), or NO_SLOT */
    Function *callee;   /* set if the instruction names its target */
    uint8_t how;        /* with `callee`: a How */
    uint8_t jumps_out;  /* how often a computed jump was seen to leave its function */
} Site;

typedef struct Block {
    int64_t offset, target;
    uint32_t slot;
    uint32_t edge_slot; /* counts one direction of the closing branch, or NO_SLOT */
    uint8_t end;        /* a BlockEnd */
    bool edge_is_taken; /* which direction */
    bool is_cut_short;  /* the translator ended it, so blocks that overlap it may end elsewhere */
    uint8_t count;
    uint8_t lengths[]; /* and then, if code_is_priced, block_prices */
} Block;

/* Whether each instruction has a price, and each function's first slot leads to a context's
 * mishaps. It is set before any function is known. */
extern bool code_is_priced;
enum { MISHAPS_SLOT = 0 };

static inline const PriceId *block_prices(const Block *block) {
    const uint8_t *end = block->lengths + block->count;
    return (const PriceId *)(end + (uintptr_t)end % sizeof(PriceId));
}

/* A link is no count: it leads to a context, or as a memo to an edge. */
typedef enum SlotKind { SLOT_BLOCK, SLOT_EDGE, SLOT_LINK } SlotKind;

/* The meaning of one word in each of a function's contexts. */
typedef struct Slot {
    Block *block;
    Site *site; /* a link's site, or the one whose calls this counter also counts */
    uint8_t kind;
    uint8_t instructions; /* what one count costs */
} Slot;

/* What options ask for when a function is entered or left. */
enum {
    TOGGLES_COLLECTION = 1,
    ZEROES_BEFORE = 2,
    DUMPS_BEFORE = 4,
    DUMPS_AFTER = 8,
    STARTS_COLLECTION = 16,
    IS_SKIPPED = 32, /* in the callgrind body, its caller takes its cost and its calls */
};
enum { NEEDS_WATCHING = ZEROES_BEFORE | DUMPS_BEFORE | DUMPS_AFTER };

/* How a function's contexts are laid out: see counters.h. */
typedef struct Shape {
    uint8_t inline_slots, near_leaves;
    uint8_t leaf_bits; /* a leaf has 2 to this power of slots */
} Shape;

struct Function {
    Function *group;            /* towards the leader of the functions it is known to recur with */
    uint32_t group_size;        /* in a leader; 0 until recursion is seen */
    int32_t marks, group_marks; /* see ancestry.h; the second is kept in a leader */
    uint32_t number;            /* from 1, in order of discovery */
    Shape shape;
    uint8_t contexts_made; /* counted only until the shape is trimmed */
    uint8_t triggers;
    bool is_stub;        /* its instructions are charged to its caller */
    bool passes_through; /* what it jumps to is its caller's callee */
    bool has_callees;
    bool loads_stack_pointer;
    uint32_t site_count;
    LIST(Slot) slots;
    struct Object *object;
    uint64_t address, size; /* in the object's file; the size is 0 if unknown */
    const char *symbol;     /* NULL if it has none */
};

typedef LIST(Function *) FunctionList;
extern FunctionList all_functions;
extern uint32_t all_sites_count;

Function *function_new(struct Object *object, uint64_t address, uint64_t size, const char *symbol);

static inline uint64_t function_hash(const Function *function) {
    return hash_mix(function->number, 1);
}

Site *site_at(Function *function, int64_t offset);
/* Ties a site to the callee it names. False if it is already tied to another: the code changed. */
bool site_bind(Site *site, Function *callee, uint8_t how);
void site_add_memo(Site *site);

/* The block with this start, end, target and instruction lengths; made if it is new. */
Block *block_find(Function *function, int64_t offset, const uint8_t *lengths, unsigned count,
                  BlockEnd end, int64_t target);
/* The same with these prices too, which are read only if code_is_priced. */
Block *block_find_priced(Function *function, int64_t offset, const uint8_t *lengths,
                         const PriceId *prices, unsigned count, BlockEnd end, int64_t target);
/* The slot that counts one direction of the block's closing branch. */
uint32_t block_edge_slot(Function *function, Block *block, bool taken);
bool block_is_in(const Block *block, const Function *function);
/* The offset of an instruction; `index` may be the count, for the block's end. */
int64_t block_offset(const Block *block, unsigned index);

#endif
