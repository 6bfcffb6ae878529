/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Tells a coroutine's resuming inside a loop from its entering that loop.
 *
 * An `async fn` or a C++ coroutine starts with a dispatch on its state, which compilers put on the
 * line of its declaration, on its closing brace or on none. One arm starts the body, and the others
 * jump to where it was suspended:
 *
 *     12  async fn digest() {        dispatch: to line 13, or to line 16
 *     13      let mut h = 1;
 *     14      for i in 0..n {
 *     16          pause().await;
 *
 * So two edges enter the loop. One that comes straight from the dispatch, through no line of the
 * body that is before the loop, resumes it. */
#ifndef FLAMEGRIND_ANALYSE_RESUMPTION_H
#define FLAMEGRIND_ANALYSE_RESUMPTION_H

#include "analyse/control_flow.h"

typedef struct {
    const Profile *profile;
    const ControlFlow *graph;
    const Groups *arriving; /* the graph's edges, by the node that they lead to */
    Id frame;               /* of the innermost function that holds the cycle */
    uint32_t first_line, last_line;
} Cycle;

/* `entering` holds the edges that enter the cycle from outside. Those that resume it are moved to
 * `resuming`, though never all. */
void separate_resumptions(const Cycle *cycle, Ids *entering, Ids *resuming);

#endif
