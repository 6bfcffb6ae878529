/* SPDX-License-Identifier: GPL-2.0-or-later */
/* --collect-systime: the number of system calls and the time in them, as Callgrind's events. */
#ifndef FLAMEGRIND_SYSTEM_TIME_H
#define FLAMEGRIND_SYSTEM_TIME_H

#include "core/valgrind.h"

/* Takes the option's value. False if that is not one of Callgrind's. */
bool system_time_choose(const char *unit);

void system_time_begin(ThreadId tid);
void system_time_end(ThreadId tid);

#endif
