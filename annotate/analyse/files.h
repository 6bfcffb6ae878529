/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Line costs gathered by source file. */
#ifndef FLAMEGRIND_ANALYSE_FILES_H
#define FLAMEGRIND_ANALYSE_FILES_H

#include "analyse/lines.h"

typedef struct {
    Id file;
    Cost own, self;
    ARRAY(LineCost) lines; /* by rising number */
} FileCost;

typedef ARRAY(FileCost) FileCosts;

/* By falling own cost, then self cost. */
FileCosts file_costs(const Selection *selection);
void file_costs_free(FileCosts *files);

/* Whether a typed path or glob means the file. It may leave out the leading directories, and a
 * directory stands for all inside it. */
bool path_matches(const char *typed, const char *path);

#endif
