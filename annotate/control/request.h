// SPDX-License-Identifier: GPL-2.0-or-later
// flamegrind_control's command line.
#ifndef CONTROL_REQUEST_H
#define CONTROL_REQUEST_H

#include "cli/options.h"
#include "control/runs.h"

typedef struct Request Request;
typedef bool Control(const Request *request, Error *error);

struct Request {
    pid_t pid; // or 0
    Control *command;
    bool needs_run;
    Run run;           // the caller's to choose, if one is needed
    const char *name;  // the command's
    const char *label; // of a dump, or NULL
    double interval;   // seconds
    long count;        // of refreshes; 0 for no end
    long port;         // 0 for any
    Options options;   // for the views
};

// False on bad usage. --help and --version are commands too.
bool request_parse(Request *request, int argc, char **argv, Error *error);

Control control_list, control_status, control_stack, control_top, control_dump, control_switch,
    control_serve;

#endif
