/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "sim/cache.h"

/* No load, store or instruction is longer, so none lies in three lines. */
enum { SHORTEST_LINE = 32 };
/* Rows a power of two apart would share a set of the real cache. */
enum { ROW_PADDING = 8 };

static bool is_power_of_two(uint64_t number) {
    return number && !(number & (number - 1));
}

const char *geometry_fault(Geometry geometry) {
    uint64_t set_size = (uint64_t)geometry.ways * geometry.line_size;
    if (!is_power_of_two(geometry.line_size) || geometry.line_size < SHORTEST_LINE)
        return "The line size must be a power of two, and at least 32";
    if (!set_size || geometry.size % set_size || !is_power_of_two(geometry.size / set_size))
        return "The number of sets, size / (ways * line size), must be a power of two";
    return NULL;
}

void cache_start(Cache *cache, Geometry geometry) {
    size_t lines = geometry.size / geometry.line_size;
    cache->geometry = geometry;
    cache->line_bits = (unsigned)__builtin_ctz(geometry.line_size);
    cache->set_mask = lines / geometry.ways - 1;
    cache->latest_mask = cache->set_mask % COUNT_OF(cache->latest);
    cache->row_length = cache->set_mask + 1 + ROW_PADDING;
    cache->lines = host_allocate(geometry.ways * cache->row_length * sizeof *cache->lines);
}

/* Line 0 stands for none, as no program can use the addresses in it. */
void cache_empty(Cache *cache) {
    size_t lines = cache->geometry.ways * cache->row_length;
    for (size_t i = 0; i < lines; i++) cache->lines[i] = 0;
    for (size_t i = 0; i < COUNT_OF(cache->latest); i++) cache->latest[i] = 0;
}
