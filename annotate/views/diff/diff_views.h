/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The text and JSON views of a comparison. */
#ifndef FLAMEGRIND_VIEWS_DIFF_DIFF_VIEWS_H
#define FLAMEGRIND_VIEWS_DIFF_DIFF_VIEWS_H

#include "compare/comparison.h"

ComparisonView compare_summary, compare_lines, compare_functions, compare_tree, compare_json;

#endif
