// SPDX-License-Identifier: GPL-2.0-or-later
// What the page's buttons do.
#ifndef CONTROL_RECORDER_H
#define CONTROL_RECORDER_H

#include "cli/options.h"
#include "control/runs.h"
#include "control/stretch.h"

#include <stdio.h>

typedef struct {
    Run run;
    const Options *options;
    bool recording, started_here;
    bool is_lost;      // the run ended during a recording, and wrote no profile
    bool had_children; // counted ones, when the recording began
    RunFiles files;
    ARRAY(Stretch) stretches;
} Recorder;

// Each returns NULL, or an error for the caller to free.
char *recorder_refresh(Recorder *recorder);
char *recorder_start(Recorder *recorder);
char *recorder_stop(Recorder *recorder);

// As JSON. This does not disturb the run, but notices if it has ended during a recording.
void recorder_write_state(Recorder *recorder, const char *error, FILE *out);

// Writes a stretch's HTML view to an empty file. If that fails, the file holds the message instead.
bool recorder_render(const Recorder *recorder, size_t stretch, int fd);

#endif
