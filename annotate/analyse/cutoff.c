/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "analyse/cutoff.h"

static int larger_first(const void *a, const void *b) {
    return ORDER(*(const uint64_t *)b, *(const uint64_t *)a);
}

Cutoff cutoff_new(const uint64_t *first, size_t stride, size_t count, size_t limit) {
    if (count <= limit) return (Cutoff){.size = 0, .ties = count};
    uint64_t *sizes = allocate(count, sizeof *sizes);
    for (size_t i = 0; i < count; i++)
        sizes[i] = *(const uint64_t *)((const char *)first + i * stride);
    qsort(sizes, count, sizeof *sizes, larger_first);
    Cutoff cutoff = {.size = sizes[limit]};
    while (cutoff.ties < limit && sizes[limit - 1 - cutoff.ties] == cutoff.size) cutoff.ties++;
    free(sizes);
    return cutoff;
}

bool cutoff_keeps(Cutoff *cutoff, uint64_t size) {
    if (size != cutoff->size || cutoff->ties == 0) return size > cutoff->size;
    cutoff->ties--;
    return true;
}
