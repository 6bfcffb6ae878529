/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A line on standard error that says what takes so long. It appears only on a terminal, and only
 * once the work has lasted half a second. */
#ifndef FLAMEGRIND_UTIL_PROGRESS_H
#define FLAMEGRIND_UTIL_PROGRESS_H

/* `percent` is negative where it is unknown. */
void progress_show(const char *activity, const char *subject, int percent);

/* Erases the line. */
void progress_done(void);

#endif
