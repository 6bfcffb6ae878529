// SPDX-License-Identifier: GPL-2.0-or-later
// A thread's registers and the inner part of its stack, copied so that it can run on at once.
#ifndef SAMPLE_SNAPSHOT_H
#define SAMPLE_SNAPSHOT_H

#include "os/maps.h"
#include "sample/cpu.h"

typedef struct {
    pid_t tid;
    Registers registers;
    uint64_t start;
    size_t size;
    unsigned char *bytes;
} Snapshot;

// `maps` may be out of date: they only save copying past the end of the stack.
Snapshot snapshot_take(pid_t tid, const Registers *registers, const Maps *maps);
void snapshot_free(Snapshot *snapshot);

// Reads a word from the copy, else from the live process.
bool snapshot_word(const Snapshot *snapshot, uint64_t address, uint64_t *word);

#endif
