// SPDX-License-Identifier: GPL-2.0-or-later
// One recording's profile: where it is, and what it leaves out.
#ifndef CONTROL_STRETCH_H
#define CONTROL_STRETCH_H

#include "analyse/sentences.h"

#include <sys/types.h>

// How a run names its profiles.
typedef struct {
    char *last; // the path of the one that it writes when it ends; NULL until it has said
    bool separates_threads, combines_dumps;
} RunFiles;

typedef struct {
    char *path; // less a thread's number, where each has a file
    Strings files;
    Sentences remarks; // what its own page cannot know
} Stretch;

// `path` may end in a thread's number. False, with nothing to free, unless that process wrote the
// profile during a recording: a file of an earlier run may have the name.
bool stretch_open(Stretch *stretch, const char *path, pid_t pid, const RunFiles *naming);

#endif
