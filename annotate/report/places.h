/* SPDX-License-Identifier: GPL-2.0-or-later */
/* How every view words a place. The strings last as long as the report. */
#ifndef FLAMEGRIND_REPORT_PLACES_H
#define FLAMEGRIND_REPORT_PLACES_H

#include "analyse/destinations.h"
#include "analyse/lines.h"
#include "report/report.h"

/* The command, or the profile's path where it names none. */
const char *report_title(const Report *report);

/* Where a function is defined, or its binary where that is unknown. */
const char *function_place(const Report *report, Id function);

/* NONE where no code of the profile is at that line. */
static inline Id find_line(const Profile *profile, Line line) {
    return map_find(&profile->index.lines, key_pair(line.file, line.number));
}

/* `file:line`; empty for an unknown line. */
const char *known_line(const Report *report, Id line);

/* A line's source text, or a remark where the compiler gave it no number. */
const char *line_text(const Report *report, Id line);

/* A path that opens the file from the current directory, relative if it is inside; NULL where the
 * file is not on disk. The caller frees it. */
char *openable_path(const Report *report, Id file);

/* The row under a hot line, such as "44.7% in memcmp, via slice::contains", with as many parts as
 * fit. NULL where the line spends its cost itself. The caller frees it. */
char *destinations_text(const Report *report, const Destinations *all, const LineCost *row,
                        int width);

#endif
