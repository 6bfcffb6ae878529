/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Wording that several text views share. */
#ifndef FLAMEGRIND_VIEWS_TEXT_PARTS_H
#define FLAMEGRIND_VIEWS_TEXT_PARTS_H

#include "analyse/tree.h"
#include "report/places.h"
#include "views/text/table.h"
#include "views/text/terminal.h"

/* The heading, the advice and an empty row. */
void print_opening(const Report *report);

/* Accounts for the rows that a view left out, if any: "... 12 more lines, 3.4% in all". */
void print_left_out(const Report *report, size_t count, const char *noun, Cost cost);

/* Nothing at depth 0, else spaces and the mark. The caller frees it. */
char *nesting_indent(uint32_t depth, const char *mark);

/* Accounts for the frames that a brief tree skips, if any. */
void print_skipped(const Report *report, const Tree *tree);

Style function_style(const Report *report, Id function);

#endif
