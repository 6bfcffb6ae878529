/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What a program asks through <valgrind/flamegrind.h> or <valgrind/callgrind.h>, and what a user
 * asks through vgdb. */
#ifndef FLAMEGRIND_REQUESTS_H
#define FLAMEGRIND_REQUESTS_H

#include "core/valgrind.h"

Bool handle_request(ThreadId tid, UWord *words, UWord *answer);

/* Returns whether the command is one of this tool's. */
bool handle_monitor_command(const char *line);

#endif
