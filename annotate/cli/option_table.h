/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Every option but the views, for the parser and for --help. */
#ifndef FLAMEGRIND_CLI_OPTION_TABLE_H
#define FLAMEGRIND_CLI_OPTION_TABLE_H

#include "cli/options.h"

typedef enum {
    TAKES_NOTHING,
    TAKES_TEXT,
    TAKES_TEXTS, /* it may repeat */
    TAKES_NUMBER,
    TAKES_WHOLE_NUMBER,
    TAKES_THREAD,
    TAKES_COLOR,
} Takes;

typedef struct {
    const char *name, *argument;
    Takes takes;
    size_t field; /* its offset in Options */
    unsigned commands;
    const char *help;
    const char *section; /* the title of the part of --help that it starts, or NULL */
} Option;

/* A row with no name ends the table. */
extern const Option option_table[];

void print_help(Command command);

#endif
