/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the analyses see: one event of a profile, after the filters. Every view gets every filter
 * through this one step. A selection leaves its profile untouched, so any number may stand side by
 * side, and the profile must outlive them. */
#ifndef FLAMEGRIND_ANALYSE_SELECTION_H
#define FLAMEGRIND_ANALYSE_SELECTION_H

#include "analyse/sentences.h"
#include "model/profile.h"

typedef struct {
    const char *event;      /* NULL for the usual one */
    Strings focus;          /* keep only what ran with one of these functions on the stack */
    Strings hide;           /* drop these frames; their cost goes to their callers */
    Strings mine, not_mine; /* globs on source paths */
    uint64_t thread;        /* a thread's number, or 0 for all */
    bool split_threads;     /* show each thread as a root frame */
} Filters;

typedef struct {
    const Profile *profile;
    const Event *event;
    Cost total;
    Cost shortened; /* the part of the total below a gap */
    Tallies costs;
    Cost *self, *inclusive; /* per stack */
    bool *counted;          /* per stack: whether its calls pass the filters */
    bool *own_files;        /* per file: whether it is your code */
    bool *mine;             /* per function: the same */
    bool *hidden;           /* per function: never shown as a frame; its cost goes to its caller */

    /* What `costs` counts: the profile's own arrays, or with --focus longer copies. Where only what
     * is inlined into a block is in focus, a twin with those pieces alone is counted in its place.
     */
    ARRAY(Block) blocks;
    ARRAY(Piece) pieces;

    uint64_t thread;     /* as in Filters */
    bool hiding;         /* by --hide */
    bool filtered;       /* by --focus or --thread */
    bool owns_costs;     /* they are not the event's own arrays */
    Sentences unmatched; /* on each --mine or --not-mine that matched no file, and so did nothing */
} Selection;

/* NULL where an event, function or thread is not in the profile; the error names what is. */
const Selection *selection_new(const Profile *profile, const Filters *filters, Error *error);
void selection_free(const Selection *selection);

static inline bool line_is_mine(const Selection *selection, Id line) {
    return selection->own_files[selection->profile->lines.at[line].file];
}

/* The line of your code that the frame stands for, or NONE where it is hidden or not yours. */
Id frame_own_line(const Selection *selection, Id frame);

static inline bool frame_is_mine(const Selection *selection, Id frame) {
    return frame_own_line(selection, frame) != NONE;
}

static inline bool frame_is_shown(const Selection *selection, Id frame) {
    return !selection->hidden[selection->profile->frames.at[frame].function];
}

#endif
