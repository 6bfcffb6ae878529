/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Names the program's generated code from /tmp/perf-PID.map, as its runtime writes that. */
#ifndef FLAMEGRIND_PERF_NAMES_H
#define FLAMEGRIND_PERF_NAMES_H

void perf_names_start(void);

#endif
