// SPDX-License-Identifier: GPL-2.0-or-later
// What flamegrind/base and flamegrind/image ask of their host.
#include "base/host.h"
#include "util/error.h"

#include <stdlib.h>

void *host_allocate(size_t size) {
    void *memory = calloc(size ? size : 1, 1);
    if (!memory) fail("out of memory; close other programs, or record a shorter run");
    return memory;
}

void host_prepare(void *memory, size_t size) {
    (void)memory, (void)size;
}

void host_release(void *memory, size_t size) {
    (void)size;
    free(memory);
}
