// SPDX-License-Identifier: GPL-2.0-or-later
// A process's memory mappings, from /proc.
#ifndef OS_MAPS_H
#define OS_MAPS_H

#include "os/procfs.h"

typedef struct {
    uint64_t start, end, offset;
    uint64_t inode; // 0 where no file backs it
    const char *path;
    bool executable, deleted;
} Mapping;

// Zeroed, it is empty. Paths point into `text`.
typedef struct {
    ARRAY(Mapping) mappings;
    Text text;
} Maps;

// Replaces `maps` with those that thread `tid` sees. False, and empty, if it is gone.
bool maps_read(Maps *maps, pid_t tid);
void maps_free(Maps *maps);

// NULL where nothing is mapped.
const Mapping *maps_find(const Maps *maps, uint64_t address);

// The mapping with the ELF header of the file whose code `code` maps, or NULL.
const Mapping *maps_header(const Maps *maps, const Mapping *code);

#endif
