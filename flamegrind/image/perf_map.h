/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The names that a runtime gives its generated code in /tmp/perf-PID.map. Each line is
 *
 *     START SIZE NAME
 *
 * with both numbers in hexadecimal. Where lines overlap, the later one holds: the runtime has put
 * new code there. Lines of another form are skipped. The caller reads the file. */
#ifndef FLAMEGRIND_PERF_MAP_H
#define FLAMEGRIND_PERF_MAP_H

#include "base/host.h"

typedef struct PerfMap PerfMap;

/* Anyone can make a file in /tmp, and an earlier process may have had the same id. So a map counts
 * only if the program's user owns it, and wrote it since the process started. Times are seconds. */
bool perf_map_is_trusted(int64_t owner, int64_t modified, int64_t user, int64_t started);

PerfMap *perf_map_new(void);
void perf_map_free(PerfMap *map);

/* Takes the whole lines at the start of `text`, and returns how many bytes they are. */
size_t perf_map_add(PerfMap *map, const char *text, size_t size);

/* The name of the code that holds `address`, and its `start`; or NULL. It lasts as the map does. */
const char *perf_map_find(const PerfMap *map, uint64_t address, uint64_t *start);

#endif
