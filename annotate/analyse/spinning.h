/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The instructions with which threads wait for each other, whose number follows the schedule. */
#ifndef FLAMEGRIND_ANALYSE_SPINNING_H
#define FLAMEGRIND_ANALYSE_SPINNING_H

#include "analyse/names.h"

/* Says how much is spinning, and where, if it is a large share of the selection. */
void advise_on_spinning(const Selection *selection, Names *names, Sentences *advice);

#endif
