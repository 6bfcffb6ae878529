/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The step of selection_new() that drops the costs outside --thread and --focus. */
#ifndef FLAMEGRIND_ANALYSE_FOCUS_H
#define FLAMEGRIND_ANALYSE_FOCUS_H

#include "analyse/target.h"

/* Narrows `counted` to the stacks that hold a focused function or line, and replaces `costs` with a
 * copy of what ran with one on the stack. With no target, all counted stacks are kept. */
void keep_focused_costs(Selection *selection, const Target *focused);

#endif
