/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Orders a call graph with callers first, going against as little of its weight as it can. */
#ifndef FLAMEGRIND_READ_CALL_ORDER_H
#define FLAMEGRIND_READ_CALL_ORDER_H

#include "util/graph.h"

typedef struct {
    Id *nodes;     /* in order */
    Id *rank;      /* each node's index in `nodes` */
    Id *component; /* equal for the nodes of one cycle */
} CallOrder;

/* `weights` has a positive number per arc. */
CallOrder call_order(size_t node_count, const Arcs *arcs, const double *weights);
void call_order_free(CallOrder *order);

#endif
