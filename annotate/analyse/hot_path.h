/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The path that follows the costliest call from each frame, for as long as it matters. */
#ifndef FLAMEGRIND_ANALYSE_HOT_PATH_H
#define FLAMEGRIND_ANALYSE_HOT_PATH_H

#include "analyse/selection.h"

typedef struct {
    Id function, call_line;
    Cost inclusive;
    uint64_t calls;
    uint32_t skipped; /* frames left out between it and the step before */
} PathStep;

typedef ARRAY(PathStep) HotPath;

/* Starts where your code does, or at `main`. To stay within `most` steps it leaves out frames in
 * the middle, libraries' first. */
HotPath find_hot_path(const Selection *selection, size_t most);

#endif
