/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What a profile may not pass. docs/reports.md states these. */
#ifndef FLAMEGRIND_MODEL_LIMITS_H
#define FLAMEGRIND_MODEL_LIMITS_H

#include <stdint.h>

enum {
    LIMIT_LINE_BYTES = 16 << 20,
    LIMIT_SEAL_BYTES = 1 << 30,
    LIMIT_STACK_DEPTH = 100000,
    LIMIT_INLINE_DEPTH = 1000,
    LIMIT_EVENTS = 64,
};

#define LIMIT_TOTAL ((uint64_t)INT64_MAX)

#endif
