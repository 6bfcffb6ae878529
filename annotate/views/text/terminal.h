/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Styled, aligned text for the text views. All text is made safe on its way out. */
#ifndef FLAMEGRIND_VIEWS_TEXT_TERMINAL_H
#define FLAMEGRIND_VIEWS_TEXT_TERMINAL_H

#include "report/report.h"
#include "util/text.h"

/* Only the terminal's own palette is used, so that light and dark themes both read well. */
typedef enum {
    STYLE_PLAIN,
    STYLE_STRONG,
    STYLE_FAINT,
    STYLE_PLACE,
    STYLE_HOT,
    STYLE_WARM,
    STYLE_GOOD,
} Style;

/* Hot, warm or plain, by the cost's share of the selected total. */
Style heat(const Report *report, Cost cost);

/* Writes text in a style, cut to `width` columns. Returns the columns taken. */
int print_styled(const Report *report, Style style, const char *text, int width, Cut cut);

/* The width at which rows are cut: none with --full-names. */
int row_width(const Report *report);

/* One row, cut at the report's width. */
void print_row(const Report *report, Style style, const char *format, ...) PRINTF_LIKE(3, 4);

/* The space before the first word that does not fit, or the end of the text. */
char *row_end(char *text, int room);

/* A sentence, wrapped; later rows are indented by two. Returns the number of rows. */
int print_wrapped(const Report *report, Style style, const char *format, ...) PRINTF_LIKE(3, 4);

/* A paragraph: wrapped for the terminal or, with --markdown, bold unless its style is quiet. */
void print_paragraph(const Report *report, Style style, const char *format, ...) PRINTF_LIKE(3, 4);

/* Starts a section, in the terminal or in Markdown. */
void print_section(const Report *report, const char *title);

/* "1,234 instructions in 4 threads". The caller frees it. */
char *describe_total(const Report *report);

/* The command, the total and the caveats, with which every text view starts. Returns the rows. */
int print_heading(const Report *report);

/* "1 line" or "1,234 lines". */
Numeral counted(uint64_t count, const char *noun);

/* A count of calls or executions; empty for none, so that absent counts are not shown as 0. */
Numeral count_or_blank(uint64_t count);

#endif
