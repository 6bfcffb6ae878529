/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The command lines of flamegrind and flamegrind_annotate. Strings point into argv. */
#ifndef FLAMEGRIND_CLI_OPTIONS_H
#define FLAMEGRIND_CLI_OPTIONS_H

#include "analyse/select.h"
#include "analyse/source.h"

typedef enum { COLOR_AUTO, COLOR_ALWAYS, COLOR_NEVER } ColorChoice;

typedef enum { COMMAND_ANNOTATE = 1, COMMAND_LAUNCHER = 2 } Command;

/* A number that was not given is negative, a string NULL. */
typedef struct {
    const struct View *view;   /* never NULL; see views/views.h */
    const char *view_argument; /* FN or FILE */
    bool view_chosen;          /* by an option, and not only as the default */
    const char *output;        /* -o */
    bool open, inverted, all_frames, full_names, seal, no_seal_source, quiet;
    ColorChoice color;
    double top;       /* rows; 0 for all */
    double threshold; /* percent */
    Filters filters;
    SourceSearch sources;
    Strings debug_directories;

    Strings diff; /* the base's profiles, summed */
    double fail_above;
    bool markdown;
    const char *against;

    bool sample, libdir, doctor;
    double attach, duration, frequency;
    const char *out_file; /* --flamegrind-out-file; it is in `tool_options` too */
    Strings tool_options; /* for valgrind, such as --timeline=yes */

    bool implied_profiles; /* flamegrind_annotate would find the profiles without being told */
    Strings operands;      /* profiles, or the program and its arguments; a NULL follows them */
} Options;

/* Fails on bad usage, and exits after --help or --version. */
Options options_parse(Command command, int argc, char **argv);

/* As if nothing had been given. */
Options options_default(void);

#endif
