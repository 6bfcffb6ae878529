/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Opening the user's editor at a line. */
#ifndef FLAMEGRIND_VIEWS_BROWSE_EDITOR_H
#define FLAMEGRIND_VIEWS_BROWSE_EDITOR_H

#include "report/report.h"

/* Runs $EDITOR, else $VISUAL, else vi, and waits for it. False, with the report's error set, where
 * the file is not on this machine or the editor fails. */
bool edit_line(const Report *report, Line line);

#endif
