/* SPDX-License-Identifier: GPL-2.0-or-later */
/* From files to a model that is ready for the analyses. */
#ifndef FLAMEGRIND_CLI_LOAD_H
#define FLAMEGRIND_CLI_LOAD_H

#include "cli/options.h"

/* Reads and sums profiles, symbolises them, and selects costs by
 * the options' filters. Fails on bad input. Free the result with profile_free(). */
Profile *load_profiles(const Strings *paths, const Options *options);

/* The same without selecting: call select_costs() before any analysis. */
Profile *load_unselected(const Strings *paths, const Options *options);

#endif
