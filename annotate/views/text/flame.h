/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The colours of a flame graph in the terminal. */
#ifndef FLAMEGRIND_VIEWS_TEXT_FLAME_H
#define FLAMEGRIND_VIEWS_TEXT_FLAME_H

#include "report/report.h"

/* One of xterm's 256 colours, for behind black text. */
int flame_color(const Report *report, Id function);

#endif
