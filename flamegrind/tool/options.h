/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The tool's command line. */
#ifndef FLAMEGRIND_OPTIONS_H
#define FLAMEGRIND_OPTIONS_H

#include "core/valgrind.h"
#include "engine/engines.h"
#include "write/profile.h"

typedef struct Options {
    const char *out_file, *out_file_option;
    bool counts_at_start, has_timeline, separates_threads, combines_dumps;
    bool poses_as_callgrind;
    Dialect dialect;
    Engine engine; /* that is asked for */
    size_t code_cache_size;
} Options;

extern Options options;

Bool options_parse(const HChar *argument);
/* Settles the defaults that depend on other options. */
void options_finish(void);
void options_print_usage(void);
void options_print_debug_usage(void);

#endif
