// SPDX-License-Identifier: GPL-2.0-or-later
// The ELF file behind a mapping, even if it was deleted or lies in another mount namespace.
#ifndef SAMPLE_IMAGE_H
#define SAMPLE_IMAGE_H

#include "os/maps.h"

#include <libelf.h>

typedef struct {
    Elf *elf;      // NULL where the mapping is no 64-bit ELF file
    void *copy;    // its bytes, where they came from the process's memory
    uint64_t size; // these two are 0 for such a copy
    int64_t modified;
    uint64_t base;  // the address, in the file, of its first page
    uint64_t span;  // from there to the end of its last page
    uint64_t entry; // where it starts as a program, or 0
} Image;

// `header` is one of `maps`, which belong to thread `tid`.
Image image_open(pid_t tid, const Maps *maps, const Mapping *header);
void image_close(Image *image);

// Another reference to the image's Elf, for libdwfl to end.
Elf *image_share(const Image *image);

#endif
