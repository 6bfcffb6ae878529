// SPDX-License-Identifier: GPL-2.0-or-later
// Feeds the sampler's recording far more than its budgets allow, and prints what it kept.
#include "sample/recording.h"

#include <inttypes.h>
#include <stdio.h>

enum { SAMPLES = 400000, DEPTH = 12, PERIOD_US = 4000, PHASES = 4 };

// The run has four phases, each a function of its own below which the stacks are random.
static void invent_stack(Backtrace *trace, uint64_t sample, int choices) {
    trace->frames.count = 0;
    for (int i = 0; i < DEPTH; i++) {
        Id routine = PHASES + i * choices + (Id)(lrand48() % choices);
        array_push(&trace->frames, (Activation){.position = {routine, 1}});
    }
    array_push(&trace->frames, (Activation){.position = {(Id)(sample * PHASES / SAMPLES), 1}});
}

int main(int argc, char **argv) {
    int choices = argc > 1 ? (int)strtol(argv[1], NULL, 10) : 2;
    Recording recording = {.timeline = true, .resolution_us = PERIOD_US};
    Id track = recording_track(&recording, "main");
    Backtrace trace = {.whole = true};
    for (uint64_t i = 0; i < SAMPLES; i++) {
        invent_stack(&trace, i, choices);
        Id spot = recording_spot(&recording, track, &trace);
        recording_count_sample(&recording, spot, EVENT_CPU);
        Stretch stretch = {i * PERIOD_US, (i + 1) * PERIOD_US,
                           .node = recording.spots.at[spot].node};
        recording_add_stretch(&recording, track, stretch);
    }
    printf("contexts %zu\nspans %zu\ncut %" PRIu64 "\nresolution %" PRIu64 "\n",
           recording.nodes.count, recording.tracks.at[track].stretches.count,
           recording.cut_samples[EVENT_CPU], recording.resolution_us);

    uint64_t phase_us[PHASES] = {0};
    array_each(stretch, &recording.tracks.at[track].stretches) {
        const Node *node = &recording.nodes.at[stretch->node];
        while (node->depth > 1) node = &recording.nodes.at[node->parent];
        if (node->how == 'n') phase_us[node->routine] += stretch->end - stretch->start;
    }
    for (int i = 0; i < PHASES; i++) printf("phase%d %" PRIu64 "\n", i, phase_us[i]);
    array_free(&trace.frames);
    recording_free(&recording);
    return 0;
}
