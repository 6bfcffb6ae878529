/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What --event and --events imply for the other options. */
#ifndef FLAMEGRIND_CLI_EVENTS_H
#define FLAMEGRIND_CLI_EVENTS_H

#include "cli/options.h"

/* Splits --events into its names, of which the first ranks the rows unless --event is given, and
 * adds the tool's options that record them all. Exits on bad usage. Call it once the view is
 * chosen.
 */
void settle_events(Options *options);

#endif
