/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The command lines of flamegrind and flamegrind_annotate. Strings point into argv. */
#ifndef FLAMEGRIND_CLI_OPTIONS_H
#define FLAMEGRIND_CLI_OPTIONS_H

#include "views/view.h"

typedef enum { COMMAND_ANNOTATE = 1, COMMAND_LAUNCHER = 2 } Command;

/* A number that was not given is negative, a string NULL. */
typedef struct {
    const View *view; /* never NULL */
    bool view_chosen; /* by an option, and not only as the default */
    ReportOptions report;
    bool open, seal, no_seal_source, quiet;

    bool sample, libdir, doctor, as_callgrind;
    bool runs_cargo; /* the operands are a command of cli/cargo_words.h */
    double attach, duration, frequency;
    const char *out_file; /* --flamegrind-out-file; it is in `tool_options` too */
    Strings tool_options; /* for valgrind, such as --timeline=yes */

    Strings operands; /* profiles, or the program and its arguments; a NULL follows them */
} Options;

/* Fails on bad usage, and exits after --help or --version. */
Options options_parse(Command command, int argc, char **argv);

/* As if nothing had been given. */
Options options_default(void);

#endif
