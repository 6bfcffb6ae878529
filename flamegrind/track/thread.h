/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The program's threads, live and finished, each with its own context tree. */
#ifndef FLAMEGRIND_THREAD_H
#define FLAMEGRIND_THREAD_H

#include "track/heap.h"
#include "track/stack.h"

/* What generated code keeps in the guest's shadow state while a thread runs. */
typedef struct Registers {
    Context *context; /* its function is always the one that is running */
    Frame *top;
    Frame *limit;   /* a push that reaches this frame needs the helper */
    uint64_t clock; /* CLOCK_STEP per instruction, while the clock runs */
} Registers;

/* A frame's clock uses the spare bit to say that its span carries on from another. */
enum { CLOCK_STEP = 2, SPAN_JOINS = 1 };
/* The clock costs an addition in every block, so it runs only once something needs it. */
extern bool clock_is_running;

/* A thread on the timeline. */
typedef struct Track {
    uint64_t shift;       /* instructions added to its clock; a new thread inherits it */
    uint64_t first_clock; /* when the timeline began */
    uint64_t start_clock, start_ticks; /* when that, the thread or counting last began */
} Track;

enum { THREAD_NAME_SIZE = 16 };

typedef struct Thread {
    Registers registers;
    Track track;
    Tree *tree;
    Stack *stack, *home; /* NULL until it is first seen running, and when it has finished */
    uint32_t number;
    uint32_t count; /* of threads merged into this one, itself included */
    bool is_finished;
    const Function *entry; /* set in those that finished threads are merged into */
    char name[THREAD_NAME_SIZE];
    LIST(struct RegionUse *) regions; /* open, outermost first */
    Table region_uses;                /* by region, open or not */
    HeapUse heap;
} Thread;

typedef LIST(Thread *) ThreadList;
extern ThreadList known_threads;

/* Whether collection is off at each thread's start, or only at the first one's. */
extern bool threads_start_muted, first_thread_starts_muted;

Thread *thread_new(const Thread *creator);
/* The thread may be merged into another, and must not be used again. */
void thread_finish(Thread *thread);
/* Forgets where a thread is, as when counting stops. */
void thread_drop_stacks(Thread *thread);
/* After a fork: only this thread is left, where it was, with no costs. */
void thread_become_only(Thread *thread);

#endif
