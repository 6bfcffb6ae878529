// SPDX-License-Identifier: GPL-2.0-or-later
// Takes one sample of every thread at each tick. Only a thread that is running is stopped, and it
// is unwound after its release.
#ifndef SAMPLE_SAMPLER_H
#define SAMPLE_SAMPLER_H

#include "sample/target.h"

typedef struct {
    Task *task;
    Snapshot snapshot;
    SampledEvent event;
    uint64_t at, run_ns;
} PendingSample;

typedef struct {
    Target target;
    uint64_t origin;         // on the monotonic clock
    uint64_t last_tick;      // like all other times, nanoseconds since the origin
    uint64_t first_looks_ns; // spent, in this tick, on processes that were new
    ARRAY(Task *) held;
    ARRAY(PendingSample) pending;
    uint64_t refusals; // times that a thread could not be looked at
    pid_t refused;     // one such process
    char *refusal;     // why, as it was found then; the caller frees it

    pid_t child; // our own, or 0
    bool child_ended;
    int child_status;
    pid_t survivor; // once finished: a process that it started and that lives on, or 0
} Sampler;

void sampler_start(Sampler *sampler, pid_t pid, bool is_child);
uint64_t sampler_now(const Sampler *sampler);

// Returns whether any thread was there to be sampled.
bool sampler_tick(Sampler *sampler);

// Call on SIGCHLD: releases the threads that were slow to stop, and notes the child's end.
void sampler_serve(Sampler *sampler);

// Waits, for two seconds at most, until no thread is held.
void sampler_release_all(Sampler *sampler);

// The time since the last tick goes to no sample.
void sampler_skip_gap(Sampler *sampler);

// Settles the recording.
void sampler_finish(Sampler *sampler);

#endif
