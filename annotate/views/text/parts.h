/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Wording that several text views share. */
#ifndef FLAMEGRIND_VIEWS_TEXT_PARTS_H
#define FLAMEGRIND_VIEWS_TEXT_PARTS_H

#include "analyse/loops.h"
#include "analyse/tree.h"
#include "views/text/terminal.h"

/* The heading, the advice and an empty row. */
void print_opening(const Report *report);

/* Accounts for the rows that a view left out, if any: "... 12 more lines, 3.4% in all". */
void print_left_out(const Report *report, size_t count, const char *noun, Cost cost);

/* `file:26-30`. The caller frees it. */
char *loop_place(const Report *report, const Loop *loop);

/* Where a function is defined, or its binary where that is unknown. */
const char *function_place(const Report *report, Id function);

/* Empty for an unknown line. */
const char *known_line(const Report *report, Id line);

/* A line's source text, or a remark where the compiler gave it no number. */
const char *line_text(const Report *report, Id line);

/* Nothing at depth 0, else spaces and the mark. The caller frees it. */
char *nesting_indent(uint32_t depth, const char *mark);

/* Accounts for the frames that a brief tree skips, if any. */
void print_skipped(const Report *report, const Tree *tree);

Style function_style(const Report *report, Id function);

#endif
