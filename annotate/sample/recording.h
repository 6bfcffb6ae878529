// SPDX-License-Identifier: GPL-2.0-or-later
// What the samples add up to: a context tree with costs, and a track for each thread.
#ifndef SAMPLE_RECORDING_H
#define SAMPLE_RECORDING_H

#include "sample/unwind.h"

typedef enum { EVENT_CPU, EVENT_WAIT, EVENT_COUNT } SampledEvent;

// Besides the letters in base/format.h:
enum { NODE_THREAD = 'T', NODE_GAP = 'G' };

// A context. Parents come before their children.
typedef struct {
    int64_t site; // in the parent's routine, if it has one
    Id parent;    // NONE for a thread
    Id routine;   // for a thread, its track; NONE for a gap
    uint32_t depth;
    char how;
} Node;

// One instruction in one context.
typedef struct {
    int64_t offset;
    uint64_t ns[EVENT_COUNT];
    Id node;
    bool cut;
} Spot;

// A stretch of wall time, in microseconds, through which a thread's stack held a node.
typedef struct {
    uint64_t start, end;
    Id node;
    bool blocked;
} Stretch;

enum { THREAD_NAME_SIZE = 64 };

typedef struct {
    char name[THREAD_NAME_SIZE];
    int pid;       // of its process, unless it is shared
    char *command; // likewise, the latest that was seen; or NULL
    uint64_t threads;
    Id root;
    bool shared; // by the threads of one name that came after the limit; it has no stretches
    ARRAY(Stretch) stretches;
} Track;

typedef struct {
    CodeTable code;
    ARRAY(Node) nodes;
    ARRAY(Spot) spots;
    ARRAY(Track) tracks;
    uint64_t samples[EVENT_COUNT], cut_samples[EVENT_COUNT];
    uint64_t queued_ns; // for which threads were ready to run, but had no CPU

    bool timeline;
    uint64_t resolution_us;
    size_t stretch_count;

    struct {
        Map offsets, calls, nodes, spots, shared_tracks;
    } index;
} Recording;

void recording_free(Recording *recording);

// The track for a new thread.
Id recording_track(Recording *recording, const char *name);

// The spot where a thread with this stack was. Direct recursion is folded. Past a limit on
// contexts, a stack that needs new ones is cut down to its innermost function.
Id recording_spot(Recording *recording, Id track, const Backtrace *trace);

void recording_count_sample(Recording *recording, Id spot, SampledEvent event);

// Appends to the track `id`. Past a limit, short stretches merge into their callers.
void recording_add_stretch(Recording *recording, Id id, Stretch stretch);

// Call once, when every space is freed. Replaces provisional routines. What the kernel measured
// beyond the spots' CPU time goes to `[unseen]`, unless it is under 1% or under 4 ms.
void recording_settle(Recording *recording, uint64_t kernel_ns);

#endif
