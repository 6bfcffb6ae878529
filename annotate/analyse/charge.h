/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Charges each cost to the innermost frame on its stack that a test accepts. With "is shown" that
 * gives self costs, and with "is your code" own costs. */
#ifndef FLAMEGRIND_ANALYSE_CHARGE_H
#define FLAMEGRIND_ANALYSE_CHARGE_H

#include "analyse/selection.h"

typedef bool FrameTest(const Selection *selection, Id frame);

typedef struct {
    Id *within;    /* per frame: the innermost accepted one of its inline chain, or NONE */
    Id *inherited; /* per stack: the innermost accepted frame among its callers, or NONE */
} Payers;

Payers payers_new(const Selection *selection, FrameTest *accepts);
void payers_free(Payers *payers);

static inline Id payer_of(const Payers *payers, Id stack, Id frame) {
    return payers->within[frame] != NONE ? payers->within[frame] : payers->inherited[stack];
}

/* The cost per frame, to be freed. One entry more holds what has no accepted frame. */
Cost *charge_frames(const Selection *selection, FrameTest *accepts);

/* Self costs per frame. What has no shown frame is charged to the root of the first thread. */
Cost *charge_shown_frames(const Selection *selection);

#endif
