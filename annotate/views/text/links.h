/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Hyperlinks (OSC 8) from places to their files, on a terminal that shows colour.
 *
 * FLAMEGRIND_LINKS may give the address, with `{host}`, `{path}` and `{line}` in it, or be `never`.
 */
#ifndef FLAMEGRIND_VIEWS_TEXT_LINKS_H
#define FLAMEGRIND_VIEWS_TEXT_LINKS_H

#include "report/report.h"

/* Starts a link if the text starts with a place whose file is on disk, and says whether it did. */
bool link_begin(const Report *report, const char *text);
void link_end(const Report *report);

#endif
