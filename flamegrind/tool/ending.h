/* SPDX-License-Identifier: GPL-2.0-or-later */
/* How this process ends, which the core does not tell a tool. */
#ifndef FLAMEGRIND_ENDING_H
#define FLAMEGRIND_ENDING_H

#include "core/valgrind.h"

/* Told of every system call before it is made. */
void ending_notice_syscall(UInt number, const UWord *arguments);

/* At exit: the text of the `ended` note. */
const char *ending_in_words(void);

#endif
