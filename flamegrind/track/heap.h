/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Watches the program's own allocator. An engine reports each entry into one of its functions, and
 * marks that call's frame so that its return is reported too. Only the outermost call allocates,
 * so a block that passes through several layers counts once:
 *
 *     operator new(8)   stack pointer 900   becomes the thread's open call
 *       malloc(8)                     860   is inside it
 *       returns 0x4d0                 860
 *     returns 0x4d0                   900   8 bytes at 0x4d0, for the line that said `new`
 *
 * Every layer may free, since only the first finds the block. */
#ifndef FLAMEGRIND_HEAP_H
#define FLAMEGRIND_HEAP_H

#include "track/allocators.h"
#include "track/ledger.h"
#include "track/stack.h"

/* An entry, with the arguments that the function has. Or with HEAP_RETURN a return, with the result
 * in `block`. */
typedef struct HeapCall {
    Allocator allocator;
    Context *context;
    Address sp; /* at the entry */
    uint64_t block, size, count;
} HeapCall;

/* A thread's part in it. */
typedef struct HeapUse {
    HeapCall open;    /* with HEAP_NONE if there is none */
    LiveBlock moving; /* that the open call is resizing */
    Ledger ledger;
} HeapUse;

struct Thread;

static inline bool heap_is_watched(void) {
    return events[EVENT_ALLOCATIONS].is_recorded;
}
void heap_watch(void);

/* What an entry sets in its frame's return address. */
static inline Address allocator_frame_marks(Allocator allocator) {
    if (allocator.action == HEAP_FREE) return 0;
    bool result_is_in_memory = allocator.action == HEAP_STORE || allocator.action == HEAP_COPY;
    return FRAME_ALLOCATES | (result_is_in_memory ? FRAME_WATCHED : 0);
}

/* Signs that the program has an allocator that we do not know. */
typedef struct HeapCoverage {
    bool saw_allocator;
    uint64_t mapped_outside; /* bytes that it mapped with no allocator's call open */
} HeapCoverage;
extern HeapCoverage heap_coverage;
void heap_notice_mapping(const struct Thread *thread, size_t size);

/* Generated code may append the running thread's calls here while there is room. The engine must
 * then call heap_read_log before another thread runs. A FRAME_WATCHED return cannot wait in it. */
enum { HEAP_LOG_LENGTH = 256 };
typedef struct HeapLog {
    HeapCall *next, *end;
    struct Thread *thread;
    HeapCall calls[HEAP_LOG_LENGTH];
} HeapLog;
extern HeapLog heap_log;
void heap_read_log(void);

/* These read the log first. */
void heap_notice(struct Thread *thread, const HeapCall *call);
void heap_return(struct Thread *thread, Address sp, uint64_t result);
/* The call that began with this stack pointer will never return. */
void heap_abandon(struct Thread *thread, Address sp);
/* Forgets the live blocks and open calls, as when counting stops or the process forks. */
void heap_forget(void);
/* Goes with tree_zero. The peak is then the highest point from now on. */
void heap_zero(struct Thread *thread);
/* Brings every tree's charges up to date. */
void heap_catch_up(void);

#endif
