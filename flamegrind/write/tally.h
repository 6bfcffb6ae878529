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

typedef struct CallTotals {
    struct CallTotals *next;
    Function *callee;
    uint64_t count;
    Cost inclusive; /* of the calls made while the callee was not yet on the stack */
} CallTotals;

typedef struct SiteTotals {
    struct SiteTotals *next;
    Site *site; /* NULL for a function's calls from nowhere known */
    Cost self;  /* its stubs' instructions, and its charges */
    CallTotals *calls;
} SiteTotals;

typedef struct FunctionTotals {
    uint64_t *counts;     /* per slot, over all contexts */
    uint64_t *charged;    /* in a stub, the part of `counts` that its callers took; or NULL */
    uint32_t *counters;   /* per slot, its number in the file */
    SiteTotals **by_site; /* by the site's index; the first is for calls from nowhere known */
    SiteTotals *sites;    /* the same, in a chain */
    Label label;
} FunctionTotals;

typedef struct ContextTotals {
    uint64_t calls;     /* from its parent */
    uint64_t inclusive; /* instructions */
    uint32_t number;    /* in the file; 0 if it is left out */
    bool is_kept, has_charges;
    bool is_fenced; /* its stack may repeat a function that is not known to recur */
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
} ThreadTotals;

typedef struct Tally {
    Arena arena;
    Table calls, labels;
    Table charges;                /* the inclusive Cost of each context that has any */
    FunctionTotals **by_function; /* by its number; the first is `shortened`'s */
    LIST(ThreadTotals) threads;
    FunctionList functions; /* those in the file, in order */
    Function shortened;     /* the pseudo-function for gaps */
    Cost total;
    uint32_t file_count;
} Tally;

/* Of one thread, or with NULL of all. `tally` starts zeroed. */
void tally_build(Tally *tally, const Thread *only);
void tally_release(Tally *tally);
/* NULL if it has none. */
static inline FunctionTotals *tally_function(const Tally *tally, const Function *function) {
    return tally->by_function[function->number];
}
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
