/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A profile in memory: flat tables that refer to each other by Id.
 *
 * There are two levels. Code, Site, Block and Stack are what ran: machine functions and calling
 * contexts, as recorded. Function, Line and Frame are what the programmer wrote. Symbolising joins
 * them, giving each site and each piece of a block its chain of inlined frames. Inlined frames are
 * never multiplied out over the stacks, of which there may be millions; the analyses do that for
 * the part that is shown.
 *
 * Only readers and the symboliser write to a profile; all else gets it const. What depends on the
 * filters is in a Selection (analyse/selection.h).
 *
 * The profile owns every string. Strings are never NULL unless a comment says so. */
#ifndef FLAMEGRIND_MODEL_PROFILE_H
#define FLAMEGRIND_MODEL_PROFILE_H

#include "model/event.h"
#include "model/executed.h"
#include "model/run.h"
#include "model/timeline.h"
#include "util/map.h"

typedef struct {
    ARRAY(File) files;
    ARRAY(Line) lines;
    ARRAY(Function) functions;
    ARRAY(Frame) frames;

    ARRAY(Object) objects;
    ARRAY(Code) codes;
    ARRAY(Place) places;
    ARRAY(Site) sites;
    ARRAY(Block) blocks;
    ARRAY(Piece) pieces;
    ARRAY(Stack) stacks;
    ARRAY(FoldedCall) folded_calls;
    ARRAY(Event) events;

    ARRAY(Input) inputs;
    ARRAY(Part) parts;
    ARRAY(Thread) threads;
    ARRAY(Note) notes;
    ARRAY(Doubt) doubts;
    ARRAY(Region) regions;
    Timeline timeline;

    const char *name; /* a path that stands for all the inputs, or NULL */

    bool sampled;   /* costs are sampled, and there are no call or loop counts */
    bool estimated; /* stacks are estimated from a foreign file's call graph */
    uint64_t samples, cut_samples;
    uint64_t frequency, least_frequency; /* the greatest and least of any part */

    StringTable strings;
    Arena arena;
    struct {
        Map files, lines, names, functions, positions, frames, objects, codes, sites, points,
            threads, regions, resumed_depths;
    } index;
} Profile;

Profile *profile_new(void);
void profile_free(const Profile *finished);

/* The first part's command line; empty where unknown. */
const char *profile_command(const Profile *profile);

/* The event that every part measures, and that is shown unless another is asked for. In a counted
 * profile its tallies are the blocks' execution counts. */
static inline const Event *main_event(const Profile *profile) {
    return profile->events.at;
}

/* The event that passes while a thread does not run, or NULL. */
const Event *idle_event(const Profile *profile);

static inline Id stack_function(const Profile *profile, Id stack) {
    return profile->codes.at[profile->stacks.at[stack].code].function;
}

/* Whether all of its cost is at Code.frame, as in a stripped binary. */
static inline bool code_has_one_frame(const Code *code) {
    return !code->place_count && code->number != NONE;
}

static inline const File *line_file(const Profile *profile, Id line) {
    return &profile->files.at[profile->lines.at[line].file];
}

/* "???" where unknown. */
const char *function_path(const Profile *profile, Id function);
const char *function_object_path(const Profile *profile, Id function);

/* The first stack that has one of an input's recorded functions, from which a seal counts. */
static inline Id first_stack_of_input(const Profile *profile, Id input) {
    for (Id id = 0; id < profile->stacks.count; id++) {
        const Code *code = &profile->codes.at[profile->stacks.at[id].code];
        if (code->input == input && code->number != NONE) return id;
    }
    return profile->stacks.count;
}

/* Total orders for breaking ties. They go by names and places, because ids depend on the order of
 * reading, which sealing changes. */
int function_order(const Profile *profile, Id a, Id b);
int line_order(const Profile *profile, Id a, Id b);

/* The frame at `depth` in the chain that `frame` is inlined into. */
static inline Id frame_at_depth(const Profile *profile, Id frame, uint32_t depth) {
    while (profile->frames.at[frame].depth > depth) frame = profile->frames.at[frame].inlined_into;
    return frame;
}

/* The frame of `a`'s chain that is the innermost call that both frames are in. */
Id frames_in_common(const Profile *profile, Id a, Id b);

/* The depth of the frame that a stack's code starts in. It is 0 except in a continuing stack, whose
 * frames up to this depth stand above the region, and are not new. */
static inline uint32_t start_depth(const Profile *profile, Id stack) {
    bool continues = profile->stacks.at[stack].entered == ENTERED_CONTINUING;
    Id depth = continues ? map_find(&profile->index.resumed_depths, stack) : NONE;
    return depth == NONE ? 0 : depth;
}

/* Declares `piece`, a pointer to each of a block's pieces in turn. `owner` is the profile or, for
 * the block of a selected tally, the selection. */
#define each_piece(piece, owner, block)                                                            \
    for (const Piece *piece = (owner)->pieces.at + (owner)->blocks.at[block].first_piece,          \
                     *piece##_end = piece + (owner)->blocks.at[block].piece_count;                 \
         piece < piece##_end; piece++)

/* The event with this name or alias, or NONE. */
Id find_event(const Profile *profile, const char *name);

#endif
