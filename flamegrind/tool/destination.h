/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Gets profiles to their files, by whichever way is still open. */
#ifndef FLAMEGRIND_DESTINATION_H
#define FLAMEGRIND_DESTINATION_H

#include "tool/spool_format.h"
#include "write/profile.h"

typedef struct Written {
    int error; /* an errno, or 0 */
    Cost total;
    uint64_t file_size;
} Written;

/* Writes a part after the file's first `kept` bytes, in place of whatever else it held. */
Written destination_write(const char *path, uint64_t kept, const Part *part);

/* Leaves the file for the launcher to write when the run ends. If none waits for it, writes it. */
Written destination_defer(const char *path, SpoolKind kind, const Part *part);

/* Tells the launcher, if there is one, that the run has begun, and under which name. */
void destination_announce(const char *run_name);

bool destination_exists(const char *path);

/* Says that a profile cannot be written, why, and what would help. */
void destination_complain(const char *path, int error);
/* In words. */
const char *destination_error(int error);

#endif
