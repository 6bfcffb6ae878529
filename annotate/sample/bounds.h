// SPDX-License-Identifier: GPL-2.0-or-later
// Where an ELF file's functions start and end, and what they are called. The rules are the tool's,
// in flamegrind/image, so that a sampled and a counted profile of one program agree. The tool's
// headers and ours have names in common, so this one includes neither.
#ifndef SAMPLE_BOUNDS_H
#define SAMPLE_BOUNDS_H

#include <elfutils/libdwfl.h>
#include <stdbool.h>
#include <stdint.h>

// Addresses are those in the ELF file.
typedef struct {
    uint64_t start, end; // the end is 0 where it is unknown
    bool stub;
    const char *symbol; // or NULL; it may end in a version
} FunctionBounds;

typedef struct Bounds Bounds;

// They last as long as the module, which may be NULL.
Bounds *bounds_read(Dwfl_Module *module);
void bounds_free(Bounds *bounds);

// The function that holds an address. For a `.cold` part it is the main part. Unknown code is one
// function from the end of the last known one.
FunctionBounds bounds_function(Bounds *bounds, uint64_t address);

// Its name in a profile, valid until the next call. `path` is the file's.
const char *bounds_name(FunctionBounds function, const char *path);

#endif
