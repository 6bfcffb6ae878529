/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The table of many benchmarks, as text, Markdown or JSON. */
#ifndef FLAMEGRIND_VIEWS_DIFF_BENCHMARKS_H
#define FLAMEGRIND_VIEWS_DIFF_BENCHMARKS_H

#include "compare/benchmarks.h"

/* Of the report, only its options and its output are used. `title` says what was compared. */
void print_benchmarks(const Report *report, const Benchmarks *benchmarks, const char *title);

#endif
