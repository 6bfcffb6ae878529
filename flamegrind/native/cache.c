/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "native/cache.h"

#include "core/scheduler.h"

enum {
    MEBIBYTE = 1 << 20,
    GATES_SIZE = 4096,
    LARGEST_FRAGMENT = 20 << 10,
    LIMIT_OF_ADDRESS_SPACE = 9,
    SHARE_OF_LIMIT = 16,
    ALIGNMENT = 2 * MEBIBYTE,
};

Cache cache;

/* Their sizes in 32nds follow what large programs need. */
static const struct {
    Code *area;
    unsigned share;
} areas[] = {
    {&cache.hot, 11}, {&cache.stubs, 9}, {&cache.records, 6}, {&cache.pieces, 4}, {&cache.side, 2},
};

static size_t within_limit(size_t size, Int resource) {
    struct vki_rlimit limit;
    if (VG_(getrlimit)(resource, &limit) || limit.rlim_cur / SHARE_OF_LIMIT >= size) return size;
    return VG_MAX(limit.rlim_cur / SHARE_OF_LIMIT, MEBIBYTE);
}

/* The core maps its own memory only high up. So map it as the program's, and then change its owner,
 * or the program could map over it. */
static bool map_at(Address start, size_t size) {
    if (start + size > INT32_MAX || !VG_(am_is_free_or_resvn)(start - 1, size + 2)) return false;
    UInt protection = VKI_PROT_READ | VKI_PROT_WRITE | VKI_PROT_EXEC;
    if (sr_isError(VG_(am_mmap_anon_fixed_client)(start, size, protection))) return false;
    ((NSegment *)VG_(am_find_nsegment)(start))->kind = SkAnonV;
    return true;
}

bool cache_map(size_t size) {
    extern char _end[]; /* NOLINT(bugprone-reserved-identifier): the linker's name */
    Address start = VG_ROUNDUP((Address)_end + VKI_PAGE_SIZE, ALIGNMENT);
    size = within_limit(within_limit(size, LIMIT_OF_ADDRESS_SPACE), VKI_RLIMIT_DATA) / MEBIBYTE *
           MEBIBYTE;
    for (; !map_at(start, size); size = size / 2 / MEBIBYTE * MEBIBYTE)
        if (size == MEBIBYTE) return false;

    uint8_t *next = (uint8_t *)start;
    for (size_t i = 0; i < COUNT_OF(areas); i++) {
        *areas[i].area = (Code){next, next, next + size / 32 * areas[i].share};
        next = areas[i].area->end;
    }
    cache.gates = (Code){cache.hot.start, cache.hot.start, cache.hot.start + GATES_SIZE};
    cache.hot.at = cache.hot.start = cache.gates.end;
    return true;
}

bool cache_has_room(void) {
    for (size_t i = 0; i < COUNT_OF(areas); i++)
        if (areas[i].area->end - areas[i].area->at < LARGEST_FRAGMENT) return false;
    return true;
}

void cache_empty_code(void) {
    for (size_t i = 0; i < COUNT_OF(areas); i++)
        if (areas[i].area != &cache.records) areas[i].area->at = areas[i].area->start;
    cache.generation++;
}
