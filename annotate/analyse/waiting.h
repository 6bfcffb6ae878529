/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Whether a run spent more time blocked than working. */
#ifndef FLAMEGRIND_ANALYSE_WAITING_H
#define FLAMEGRIND_ANALYSE_WAITING_H

#include "analyse/names.h"

/* If so, adds a sentence that says where. */
void advise_on_waiting(const Selection *selection, Names *names, Sentences *advice);

#endif
