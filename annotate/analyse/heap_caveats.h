/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the figures of --heap=yes leave out, or overstate. */
#ifndef FLAMEGRIND_ANALYSE_HEAP_CAVEATS_H
#define FLAMEGRIND_ANALYSE_HEAP_CAVEATS_H

#include "analyse/caveats.h"

/* It adds none for another event. */
void add_heap_caveats(Sentences *caveats, const Selection *selection);

#endif
