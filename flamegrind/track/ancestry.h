/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Says in constant time whether a function or a group is on a context's stack. It keeps one stack
 * marked, with a count in each of its functions and groups, and moves the marks to the context that
 * is asked about. Questions come from where the program is, so the marks seldom move far. */
#ifndef FLAMEGRIND_ANCESTRY_H
#define FLAMEGRIND_ANCESTRY_H

#include "track/context.h"

/* With NULL, it asks for a gap. */
bool ancestry_has(Context *context, const Function *function);
bool ancestry_has_group(Context *context, const Function *leader);

/* Must be called before any context is released. */
void ancestry_forget(void);

#endif
