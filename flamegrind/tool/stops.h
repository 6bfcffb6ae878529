/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Job control. Valgrind's core catches SIGTSTP, SIGTTIN and SIGTTOU, and where the program has no
 * handler it ignores them. The tool leaves those to the kernel, which stops the process. */
#ifndef FLAMEGRIND_STOPS_H
#define FLAMEGRIND_STOPS_H

#include "core/valgrind.h"

/* Told of every system call before it is made. */
void stops_notice_syscall(UInt number, const UWord *arguments);

#endif
