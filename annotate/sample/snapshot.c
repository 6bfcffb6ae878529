// SPDX-License-Identifier: GPL-2.0-or-later
#include "sample/snapshot.h"

#include "os/procfs.h"

#include <string.h>

// This bounds the time that a thread stays stopped. Frames further out seldom change.
enum { LARGEST_COPY = 128 << 10 };

Snapshot snapshot_take(pid_t tid, const Registers *registers, const Maps *maps) {
    uint64_t sp = registers->value[CPU_SP], start = sp, end = sp + LARGEST_COPY;
    const Mapping *stack = maps_find(maps, sp);
    if (stack && stack->end < end) end = stack->end;
    // In an epilogue, unwind tables still look for popped registers below the stack pointer.
    if (stack && sp >= stack->start + CPU_RED_ZONE) start -= CPU_RED_ZONE;

    Snapshot snapshot = {tid, *registers, start, .bytes = reallocate(NULL, end - start, 1)};
    snapshot.size = read_memory(tid, start, snapshot.bytes, end - start);
    return snapshot;
}

void snapshot_free(Snapshot *snapshot) {
    free(snapshot->bytes);
    snapshot->bytes = NULL;
}

bool snapshot_word(const Snapshot *snapshot, uint64_t address, uint64_t *word) {
    uint64_t offset = address - snapshot->start;
    if (offset >= snapshot->size || snapshot->size - offset < sizeof *word)
        return read_memory(snapshot->tid, address, word, sizeof *word) == sizeof *word;
    memcpy(word, snapshot->bytes + offset, sizeof *word);
    return true;
}
