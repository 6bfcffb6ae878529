// SPDX-License-Identifier: GPL-2.0-or-later
// Writes a recording as a profile; see docs/format.md.
#ifndef SAMPLE_WRITER_H
#define SAMPLE_WRITER_H

#include "sample/recording.h"

#include <stdio.h>

typedef struct {
    pid_t pid;
    const char *command, *trigger;
    uint64_t wall_us, frequency;
    bool children_forgotten; // the kernel's total of CPU time may be short
    bool has_ended;          // it was our child, and `status` is its wait status
    int status;
} RunFacts;

void write_profile(FILE *out, const Recording *recording, const RunFacts *run);

// The part that KCachegrind and callgrind_annotate read.
void write_callgrind_body(FILE *out, const Recording *recording);

static inline uint64_t spot_us(const Spot *spot, int event) {
    return (spot->ns[event] + 500) / 1000;
}

#endif
