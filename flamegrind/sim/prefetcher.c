/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "sim/prefetcher.h"

enum { LINE = 64, PAGE = 4096, NEAR_LINES = 2, LONGEST_STEP = 2048, PAGES = 64, WALKERS = 256 };

typedef struct Walker {
    Address address;
    int64_t step;
} Walker;

static uint64_t latest_lines[PAGES];
static Walker walkers[WALKERS];

static bool is_within(int64_t distance, int64_t most) {
    return distance && distance >= -most && distance <= most;
}

bool prefetcher_foresees(Address instruction, Address address) {
    /* Arrays that are walked side by side often lie a power of two apart. */
    uint64_t *latest = &latest_lines[(address / PAGE * 0x9E3779B97F4A7C15u >> 40) % PAGES];
    bool is_near = is_within((int64_t)(address / LINE - *latest), NEAR_LINES);
    *latest = address / LINE;

    Walker *walker = &walkers[instruction % WALKERS];
    int64_t step = (int64_t)(address - walker->address);
    bool is_regular = step == walker->step && is_within(step, LONGEST_STEP);
    *walker = (Walker){address, step};
    return is_near || is_regular;
}
