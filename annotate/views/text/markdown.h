/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Untrusted text in Markdown, where it must stay text. */
#ifndef FLAMEGRIND_VIEWS_TEXT_MARKDOWN_H
#define FLAMEGRIND_VIEWS_TEXT_MARKDOWN_H

#include <stdio.h>

void markdown_put_prose(FILE *out, const char *text);

/* As a code span that may stand in a table. */
void markdown_put_code(FILE *out, const char *text);

#endif
