/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The last step of both commands: a view of a profile, written to where it should go. */
#ifndef FLAMEGRIND_CLI_PRESENT_H
#define FLAMEGRIND_CLI_PRESENT_H

#include "cli/options.h"

#include <stdio.h>

/* Fails if the view could not be written, before any long work is done. */
void check_destination(const Options *options, const Strings *profiles);

/* Without -o, a text view goes to `text_out`. Any other goes to standard output if that is
 * `text_out`, and otherwise, or with --open, to a file named after the process. Returns the exit
 * status. */
int present(Profile *profile, const Options *options, FILE *text_out);

#endif
