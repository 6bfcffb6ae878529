/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The core keeps a copy of standard error for its messages. Where that is a pipe, a daemon that has
 * closed its own would still keep the reader waiting. Under the launcher, whose summary names any
 * profile that is missing, a child gives up the copy with the original. */
#ifndef FLAMEGRIND_LOG_H
#define FLAMEGRIND_LOG_H

#include "core/valgrind.h"

void log_start(void);
/* In a forked child, whose parent may have let go of the pipe already. */
void log_follow_standard_error(void);
/* Told of every system call that succeeded. */
void log_notice_result(UInt number, const UWord *arguments);

#endif
