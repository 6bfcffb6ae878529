/* SPDX-License-Identifier: GPL-2.0-or-later */
/* One level of cache: sets of lines, of which the least recently used is replaced. Reads and writes
 * both bring a line in.
 *
 * Most accesses are to the latest line of their set, and change nothing. Generated code finds those
 * itself, and skips the simulation if
 *
 *     latest[first byte's line & latest_mask] == last byte's line
 *
 * An access that straddles two lines fails that test, as neighbours have different entries. */
#ifndef FLAMEGRIND_SIM_CACHE_H
#define FLAMEGRIND_SIM_CACHE_H

#include "base/host.h"

/* In bytes. The line size and the number of sets are powers of two. */
typedef struct Geometry {
    uint32_t size, ways, line_size;
} Geometry;

typedef struct Cache {
    Geometry geometry;
    unsigned line_bits;
    uint64_t set_mask, latest_mask;
    /* A row with each set's latest line, then one with the next latest, and so on. Most searches
     * end early, so the rows that are read stay in the real processor's cache. */
    uint64_t *lines;
    size_t row_length;
    uint64_t latest[512];
} Cache;

/* NULL, or what is wrong with it. */
const char *geometry_fault(Geometry geometry);

void cache_start(Cache *cache, Geometry geometry);
void cache_empty(Cache *cache);

/* Makes the line its set's latest. Returns whether it had to be brought in. */
static inline bool cache_misses_line(Cache *cache, uint64_t line) {
    size_t step = cache->row_length, left = cache->geometry.ways;
    uint64_t *way = cache->lines + (line & cache->set_mask), moved = line;
    do {
        uint64_t held = *way;
        *way = moved;
        if (held == line) return false;
        moved = held;
        way += step;
    } while (--left);
    return true;
}

/* An access of at most a line's size is one miss, even if both of its lines are missing. */
static inline bool cache_misses(Cache *cache, Address address, unsigned size) {
    uint64_t first = address >> cache->line_bits, last = (address + size - 1) >> cache->line_bits;
    bool misses = cache_misses_line(cache, first);
    return last == first ? misses : cache_misses_line(cache, last) || misses;
}

/* The same for a cache whose `latest` is read. With one set it stays empty, so that nothing skips.
 */
static inline bool cache_misses_first_level(Cache *cache, Address address, unsigned size) {
    uint64_t first = address >> cache->line_bits, last = (address + size - 1) >> cache->line_bits;
    if (cache->set_mask) {
        cache->latest[first & cache->latest_mask] = first;
        cache->latest[last & cache->latest_mask] = last;
    }
    return cache_misses(cache, address, size);
}

#endif
