// SPDX-License-Identifier: GPL-2.0-or-later
// Which code lies where in one process, kept up to date through dlopen, dlclose and exec.
#ifndef SAMPLE_SPACE_H
#define SAMPLE_SPACE_H

#include "sample/generated.h"

// A loadable in memory, from its header to the end of its code.
typedef struct {
    uint64_t start, end, inode;
    Id loadable;
} Loaded;

typedef ARRAY(Loaded) LoadedList;

typedef struct {
    CodeTable *code;
    pid_t pid;
    Generated *generated; // NULL until such code is met
    Maps maps;
    LoadedList loaded;
    unsigned version; // rises whenever `loaded` changes
} Space;

typedef struct {
    Id routine; // NONE outside executable memory
    int64_t offset;
} Position;

Space space_new(CodeTable *code, pid_t pid);

// Reads the mappings again, through any thread of the process. Keeps the old ones if it is gone.
void space_refresh(Space *space, pid_t tid);
void space_free(Space *space);

Position space_position(Space *space, uint64_t address);

#endif
