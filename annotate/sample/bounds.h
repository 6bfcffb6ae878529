// SPDX-License-Identifier: GPL-2.0-or-later
// Where an ELF file's functions start and end: from its symbols, else from .eh_frame.
#ifndef SAMPLE_BOUNDS_H
#define SAMPLE_BOUNDS_H

#include "util/memory.h"

#include <elfutils/libdwfl.h>

// Addresses are those in the ELF file.
typedef struct {
    uint64_t start, end;
    const char *symbol; // or NULL; it may end in a version
    bool stub;
} Extent;

typedef ARRAY(Extent) Extents;

typedef struct {
    Extents stubs, symbols, frames, labels;
} Bounds;

// The symbols last as long as the module.
Bounds bounds_read(Dwfl_Module *module);
void bounds_free(Bounds *bounds);

// The function that holds an address. For a `.cold` part it is the main part. Unknown code is one
// function from the end of the last known one.
Extent bounds_function(const Bounds *bounds, uint64_t address);

#endif
