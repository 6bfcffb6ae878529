// SPDX-License-Identifier: GPL-2.0-or-later
// The process that sees one vgdb conversation through; see channel.h.
#ifndef CONTROL_COURIER_H
#define CONTROL_COURIER_H

#include "control/runs.h"

// vgdb's two outputs go to `output` and `complaints`. Returns a descriptor that reaches its end
// with the conversation, or -1 with errno set. Closing it withdraws a command not yet sent.
int courier_send(const Run *run, const char *command, int output, int complaints);

#endif
