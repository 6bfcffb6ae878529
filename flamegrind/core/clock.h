/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Real time. Nothing that decides a count or a stack may depend on it. */
#ifndef FLAMEGRIND_CLOCK_H
#define FLAMEGRIND_CLOCK_H

#include "base/host.h"

uint64_t wall_microseconds(void);
uint64_t cpu_microseconds(void);
uint64_t wall_nanoseconds(void);
uint64_t thread_cpu_nanoseconds(void);
/* Starts the calibration of host_ticks. */
void clock_start(void);

#endif
