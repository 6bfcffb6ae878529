/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Which line of an edited source file is which line of the old one. */
#ifndef FLAMEGRIND_COMPARE_ALIGNMENT_H
#define FLAMEGRIND_COMPARE_ALIGNMENT_H

#include "compare/pairing.h"

/* Pairs the lines that stayed, moved or were edited in place. Item n is line n + 1. */
Pairing align_lines(const Strings *before, const Strings *after);

/* Equal for lines that differ only in spaces; NO_KEY for a blank line. */
Key key_of_source_line(const char *line);

#endif
