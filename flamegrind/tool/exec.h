/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Writes the profile before the program replaces itself. */
#ifndef FLAMEGRIND_EXEC_H
#define FLAMEGRIND_EXEC_H

#include "core/valgrind.h"

/* Told of every system call before it is made. */
void exec_notice_syscall(UInt number, const UWord *arguments);

#endif
