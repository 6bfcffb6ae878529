/* SPDX-License-Identifier: GPL-2.0-or-later */
/* rustc writes the `main` of a test binary, and DWARF puts it on line 1 of the user's crate. */
#ifndef FLAMEGRIND_SYMBOLISE_TEST_HARNESS_H
#define FLAMEGRIND_SYMBOLISE_TEST_HARNESS_H

#include "model/profile.h"

/* Marks that function as generated, in each binary that holds Rust's test harness. */
void mark_test_harness_mains(Profile *profile);

#endif
