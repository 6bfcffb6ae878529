/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The sums that a profile is written from: per context, per function and per call site. */
#ifndef FLAMEGRIND_TALLY_H
#define FLAMEGRIND_TALLY_H

#include "track/locate.h"
#include "track/thread.h"

/* How a part refers to an object, a file or a function. */
typedef struct Label {
    uint32_t number; /* 0 if it has none */
    bool is_named;   /* in the callgrind body, so far */
} Label;

/* A Cost is large, and most runs charge few places in anything but instructions. */
typedef struct Amounts {
    uint64_t instructions;
    Cost *others; /* or NULL */
} Amounts;

static inline Cost cost_of(Amounts amounts) {
    Cost cost = amounts.others ? *amounts.others : (Cost){0};
    cost.of[EVENT_INSTRUCTIONS] = amounts.instructions;
    return cost;
}

typedef struct CallTotals {
    struct CallTotals *next;
    const Function *callee;
    uint64_t count;
    Amounts inclusive; /* of the calls made while the callee was not yet on the stack */
} CallTotals;

typedef struct SiteTotals {
    CallTotals calls; /* the first; its callee is NULL if there are none */
    Amounts self;     /* its stubs' instructions, and its charges */
    struct SiteTotals *next;
    const Site *site; /* NULL for a function's calls from nowhere known */
} SiteTotals;

/* One slot, over all contexts. It repeats what the passes over them need of the Slot. */
typedef struct SlotTotals {
    uint64_t count;
    const Site *site; /* whose calls it counts, or NULL */
    union {
        uint32_t link_slot; /* while summing: that site's */
        uint32_t counter;   /* then: its number in the file */
    };
    uint8_t instructions;
    bool is_link;
} SlotTotals;

/* How often one instruction paid one price. */
typedef struct Payment {
    uint64_t address, count;
    PriceId price;
} Payment;

typedef struct MishapTotals {
    Payment payment;
    struct MishapTotals *next;
} MishapTotals;

typedef struct FunctionTotals {
    MishapTotals *mishaps; /* without what a stub's callers took */
    SlotTotals *slots;
    uint64_t *charged; /* the part of each count that its callers took; or NULL */
    SiteTotals *sites, *siteless;
    Label label;
} FunctionTotals;

/* There may be millions of these. */
typedef struct ContextTotals {
    uint64_t calls : 63; /* from its parent */
    bool is_kept : 1;
    union {
        uint64_t inclusive; /* while summing: instructions */
        uint64_t number;    /* then: in the file */
    };
} ContextTotals;

/* Calls that led to a context other than the caller's child. */
typedef struct FoldedCalls {
    const Context *from, *to;
    const Site *site;
    uint64_t count;
} FoldedCalls;

typedef struct ThreadTotals {
    const Thread *thread;
    ContextTotals *contexts; /* by index */
    LIST(FoldedCalls) folded;
    /* While summing, by index: the inclusive cost so far in the other events, or NULL. */
    Cost **others;
} ThreadTotals;

typedef struct Tally {
    Arena arena;
    Table calls, labels;
    Table mishaps; /* MishapTotals, by function, offset and price */
    LIST(Cost *) spare_costs;
    Table diverted;      /* by context and site, the diversions that folded calls must give up */
    SiteTotals *by_site; /* by its number */
    FunctionTotals *by_function; /* by its number; the first is `shortened`'s */
    LIST(ThreadTotals) threads;
    FunctionList functions; /* those in the file, in order */
    Function shortened;     /* the pseudo-function for gaps */
    Cost total;
    uint32_t file_count;
} Tally;

/* Of one thread, or with NULL of all. `tally` starts zeroed. */
void tally_build(Tally *tally, const Thread *only);
void tally_release(Tally *tally);
static inline FunctionTotals *tally_function(const Tally *tally, const Function *function) {
    return &tally->by_function[function->number];
}
/* For a pass over a tree: counters_fetch_ahead, and the same for their totals. */
void tally_fetch_ahead(const Tally *tally, const Tree *tree, size_t index);
/* Of an object or a file. */
Label *tally_label(Tally *tally, const void *thing);
/* Gives a file its number in this part. Returns whether it had none yet. */
bool tally_number_file(Tally *tally, const SourceFile *file);
/* NULL if the thread with this number is not in the tally. */
const ThreadTotals *tally_thread(const Tally *tally, uint32_t number);

/* The instructions that a thread has counted since it was last zeroed. */
uint64_t tree_instructions(const Tree *tree);

/* One instruction that ran, or that called. */
typedef struct Instruction {
    uint64_t address;
    uint64_t count; /* without what a stub's callers took */
    const SiteTotals *site;
} Instruction;

typedef LIST(Instruction) InstructionList;
/* Replaces the list with the function's instructions, in order. */
void tally_instructions(const Tally *tally, const Function *function, InstructionList *list);

#endif
