/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Finds the functions that a typed name means. Parameters, template arguments, clone suffixes and
 * leading namespaces may be left out, and `*` and `?` are wildcards. A name also means the parts
 * of that function's body (analyse/bodies.h). */
#ifndef FLAMEGRIND_ANALYSE_MATCH_H
#define FLAMEGRIND_ANALYSE_MATCH_H

#include "analyse/selection.h"

bool name_matches(const char *typed, const char *name);

/* Sets matches[f] for each function f that matches, and returns how many do. */
size_t match_functions(const Selection *selection, const char *typed, bool *matches);

/* The same, but no match is an error, which lists the nearest names. `option` is for the message.
 */
bool require_functions(const Selection *selection, const char *option, const char *typed,
                       bool *matches, Error *error);

/* Up to three names close to `typed`, joined by commas. The caller frees the result. */
char *nearest_names(const Selection *selection, const char *typed);

#endif
