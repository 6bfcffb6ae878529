/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "analyse/resumption.h"

#include <sys/param.h>

enum { LONGEST_ARM = 256 };

static bool is_same_call(const Profile *profile, Id a, Id b) {
    const Frame *left = &profile->frames.at[a], *right = &profile->frames.at[b];
    return left->function == right->function && left->inlined_into == right->inlined_into;
}

/* The frame's line number, or 0 if that is none or the declaration's. */
static uint32_t line_in_body(const Profile *profile, Id frame) {
    const Frame *known = &profile->frames.at[frame];
    Line line = profile->lines.at[known->line],
         declared = profile->lines.at[profile->functions.at[known->function].line];
    return line.file == declared.file && line.number > declared.number ? line.number : 0;
}

/* Whether the node is a branch that no statement of the cycle's function, or of one that inlines
 * it, accounts for. */
static bool is_dispatch(const Cycle *cycle, Id node) {
    const Profile *profile = cycle->profile;
    Id frame = cycle->graph->nodes.at[node].frame;
    char end = cycle->graph->ends[node];
    if ((end != 'i' && end != 'c') ||
        !is_same_call(profile, frame,
                      frame_at_depth(profile, cycle->frame, profile->frames.at[frame].depth)))
        return false;
    uint32_t line = line_in_body(profile, frame);
    return !line || (is_same_call(profile, frame, cycle->frame) && line > cycle->last_line);
}

/* The one node that leads to this one, or NONE. */
static Id only_source(const Cycle *cycle, Id node) {
    Id source = NONE;
    each_member(edge, cycle->arriving, node) {
        Id from = cycle->graph->edges.at[*edge].from;
        if (source != NONE && source != from) return NONE;
        source = from;
    }
    return source;
}

/* The earliest line of the body between a dispatch and the edge; UINT32_MAX where there is none,
 * and 0 where the edge does not come from a dispatch. */
static uint32_t earliest_line(const Cycle *cycle, const FlowEdge *edge) {
    const Profile *profile = cycle->profile;
    uint32_t earliest = UINT32_MAX, depth = profile->frames.at[cycle->frame].depth;
    bool dispatched = false;
    Id node = edge->from;
    for (int steps = 0; node != NONE && steps < LONGEST_ARM; steps++) {
        if (is_dispatch(cycle, node)) {
            dispatched = true;
            if (cycle->graph->ends[node] == 'i') break;
        }
        Id frame = frame_at_depth(profile, cycle->graph->nodes.at[node].frame, depth);
        uint32_t line =
            is_same_call(profile, frame, cycle->frame) ? line_in_body(profile, frame) : 0;
        if (line) earliest = MIN(earliest, line);
        node = only_source(cycle, node);
    }
    return dispatched ? earliest : 0;
}

void separate_resumptions(const Cycle *cycle, Ids *entering, Ids *resuming) {
    const FlowEdge *edges = cycle->graph->edges.at;
    size_t kept = 0, start = 0;
    uint32_t start_line = UINT32_MAX;
    array_each(id, entering) {
        uint32_t line = earliest_line(cycle, &edges[*id]);
        if (!line || line < cycle->first_line) {
            entering->at[kept++] = *id;
            continue;
        }
        if (!resuming->count || line < start_line ||
            (line == start_line && edges[*id].count < edges[resuming->at[start]].count)) {
            start_line = line;
            start = resuming->count;
        }
        array_push(resuming, *id);
    }
    if (!kept && resuming->count) { /* the body starts with the loop */
        entering->at[kept++] = resuming->at[start];
        resuming->at[start] = resuming->at[--resuming->count];
    }
    entering->count = kept;
}
