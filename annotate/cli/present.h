/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The last step of both commands: a view of a profile, written to where it should go. */
#ifndef FLAMEGRIND_CLI_PRESENT_H
#define FLAMEGRIND_CLI_PRESENT_H

#include "cli/options.h"

#include <stdio.h>

/* Fails if the view could not be written, before any long work is done. */
void check_destination(const Options *options, const Strings *profiles);

/* load_profiles() and report_new() for a command, which has no use for going on after an error. */
const Profile *load_or_fail(const Strings *paths, const Options *options);
Report *report_or_fail(const Profile *profile, const Options *options, FILE *out);

/* Without -o, a text view goes to `text_out`. Any other goes to standard output if that is
 * `text_out`, and otherwise, or with --open, to a file named after the process. Returns the exit
 * status. */
int present(const Profile *profile, const Options *options, FILE *text_out);

/* Whether --diff names a directory, whose runs are benchmarks. */
bool compares_directories(const Options *options);

/* The same as present(), for the table of the runs in `directory` beside those of the base. If
 * `recorded` is not NULL, only those files of the directory count. */
int present_directories(const char *directory, const Strings *recorded, const Options *options,
                        FILE *text_out);

#endif
