// SPDX-License-Identifier: GPL-2.0-or-later
// flamegrind_control's command line.
#ifndef CONTROL_REQUEST_H
#define CONTROL_REQUEST_H

#include "cli/options.h"

#include <sys/types.h>

typedef struct Request {
    pid_t pid; // or 0
    int (*command)(const struct Request *);
    const char *name;  // the command's
    const char *label; // of a dump, or NULL
    double interval;   // seconds
    long count;        // of refreshes; 0 for no end
    long port;         // 0 for any
    Options options;   // for the views
} Request;

// Fails on bad usage, and exits after --help or --version.
Request request_parse(int argc, char **argv);

// Each returns the exit status.
typedef int Control(const Request *request);
Control control_list, control_status, control_stack, control_top, control_dump, control_switch,
    control_serve;

#endif
