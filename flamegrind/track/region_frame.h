/* SPDX-License-Identifier: GPL-2.0-or-later */
/* How a region appears in a stack: as a frame of its own, in which the function that was running
 * goes on. */
#ifndef FLAMEGRIND_REGION_FRAME_H
#define FLAMEGRIND_REGION_FRAME_H

#include "track/context.h"

/* `from`'s function, going on inside a region. A region that flips turns collection on or off. */
Context *context_in_region(Tree *tree, Context *from, struct Region *region, bool flips);

/* The context that this one was entered from, skipping a region's own frame. */
static inline Context *context_outside(const Context *context) {
    return context->how == HOW_GOING_ON ? context->parent->parent : context->parent;
}

#endif
