/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Callgrind's options for what Flamegrind does not do. */
#ifndef FLAMEGRIND_REFUSALS_H
#define FLAMEGRIND_REFUSALS_H

#include "base/host.h"

/* Whether it is one of them, with the value that describes Flamegrind anyway. */
bool asks_for_nothing(const char *argument);

/* If it is one of them, ends the run with the reason. */
void refuse_callgrind_option(const char *argument);

#endif
