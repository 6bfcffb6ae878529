/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Comparing two runs: --diff, --fail-above and --markdown. */
#ifndef FLAMEGRIND_CLI_COMPARE_H
#define FLAMEGRIND_CLI_COMPARE_H

#include "views/views.h"

/* Runs in place of the view where --diff is given. Returns the exit status. */
int compare_report(const Report *report);

#endif
