/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "analyse/select.h"

#include "analyse/files.h"
#include "analyse/match.h"
#include "symbolise/source_files.h"
#include "util/text.h"

#include <inttypes.h>

/* Of a sampled process that never ran, the question is where it hangs. */
static Id usual_event(const Profile *profile) {
    Id wait = find_event(profile, "wait");
    return profile->sampled && !profile->events.at[0].total && wait != NONE &&
                   profile->events.at[wait].total
               ? wait
               : 0;
}

static Id chosen_event(const Profile *profile, const char *name) {
    Id event = name ? find_event(profile, name) : usual_event(profile);
    if (event != NONE) return event;
    char *known = copy_string(profile->events.at[0].name);
    for (Id i = 1; i < profile->events.count; i++) {
        char *longer = format_string("%s, %s", known, profile->events.at[i].name);
        free(known);
        known = longer;
    }
    fail("--event: the profile has no event \"%s\"; it has %s", name, known);
}

static void override_mine(Profile *profile, const Strings *globs, bool mine) {
    array_each(glob, globs) {
        bool any = false;
        for (Id file = UNKNOWN_FILE + 1; file < profile->files.count; file++) {
            if (!path_matches(*glob, profile->files.at[file].path)) continue;
            profile->files.at[file].mine = mine;
            any = true;
        }
        if (!any)
            warning("--%s: no source file in the profile matches \"%s\"",
                    mine ? "mine" : "not-mine", *glob);
    }
}

static void mark_mine(Profile *profile, const Filters *filters) {
    bool *own = guess_own_files(profile);
    for (Id file = 0; file < profile->files.count; file++) profile->files.at[file].mine = own[file];
    free(own);
    override_mine(profile, &filters->mine, true);
    override_mine(profile, &filters->not_mine, false);
    array_each(function, &profile->functions) function->mine =
        !function->generated && line_file(profile, function->line)->mine;
}

static bool *matching(const Profile *profile, const char *option, const Strings *names) {
    bool *matches = allocate(profile->functions.count, sizeof *matches);
    array_each(name, names) require_functions(profile, option, *name, matches);
    return matches;
}

static void mark_hidden(Profile *profile, const Filters *filters) {
    bool *hide = matching(profile, "--hide", &filters->hide);
    for (Id id = 0; id < profile->functions.count; id++) {
        Function *function = &profile->functions.at[id];
        function->hidden = hide[id] || function->kind == FUNCTION_STUB ||
                           (function->kind == FUNCTION_THREAD && !filters->split_threads);
    }
    free(hide);
}

/* Per stack, whether it is in the chosen thread. */
static bool *stacks_in_thread(const Profile *profile, uint64_t number) {
    bool *chosen = allocate(profile->codes.count, sizeof *chosen), any = false;
    uint64_t highest = 0;
    array_each(thread, &profile->threads) {
        any |= chosen[thread->code] = !number || thread->number == number;
        if (thread->number > highest) highest = thread->number;
    }
    if (number && !any)
        fail("--thread: the profile has no thread %" PRIu64 "; the highest is %" PRIu64
             ", and --threads --functions lists them",
             number, highest);
    bool *inside = allocate(profile->stacks.count, sizeof *inside);
    if (!number) memset(inside, true, profile->stacks.count);
    for (Id id = 0; number && id < profile->stacks.count; id++) {
        const Stack *stack = &profile->stacks.at[id];
        inside[id] = stack->parent == NONE ? chosen[stack->code] : inside[stack->parent];
    }
    free(chosen);
    return inside;
}

typedef struct {
    bool *frames; /* whether a frame's chain holds a focused function; NULL without --focus */
    Id *twins;    /* per block, the copy that has only its focused pieces */
} Focus;

static Focus focus_new(const Profile *profile, const Strings *names) {
    if (!names->count) return (Focus){0};
    Focus focus = {allocate(profile->frames.count, sizeof(bool)),
                   allocate_ids(profile->blocks.count)};
    bool *functions = matching(profile, "--focus", names);
    for (Id id = 0; id < profile->frames.count; id++) {
        const Frame *frame = &profile->frames.at[id];
        focus.frames[id] = functions[frame->function] ||
                           (frame->inlined_into != NONE && focus.frames[frame->inlined_into]);
    }
    free(functions);
    return focus;
}

/* A block with no focused piece has a twin of weight 0. */
static const Block *focused_twin(Profile *profile, Focus *focus, Id id) {
    if (focus->twins[id] == NONE) {
        Block block = profile->blocks.at[id], twin = block;
        twin.first_piece = profile->pieces.count;
        twin.piece_count = twin.weight = 0;
        for (Id i = 0; i < block.piece_count; i++) {
            Piece piece = profile->pieces.at[block.first_piece + i];
            if (!focus->frames[piece.frame]) continue;
            array_push(&profile->pieces, piece);
            twin.piece_count++;
            twin.weight += piece.weight;
        }
        focus->twins[id] = profile->blocks.count;
        array_push(&profile->blocks, twin);
    }
    return &profile->blocks.at[focus->twins[id]];
}

static Tallies filtered_costs(Profile *profile, const Tallies *all, const bool *in_thread,
                              Focus *focus) {
    bool *counted = profile->selected.counted;
    Tallies kept = {0};
    array_reserve(&kept.tallies, 1);
    for (Id id = 0; id < profile->stacks.count; id++) {
        const Stack *stack = &profile->stacks.at[id];
        const Code *code = &profile->codes.at[stack->code];
        array_push(&kept.first, (Id)kept.tallies.count);
        if (!in_thread[id]) continue;
        counted[id] =
            !focus->frames || focus->frames[code->frame] ||
            (stack->parent != NONE &&
             (counted[stack->parent] || focus->frames[profile->sites.at[stack->site].frame]));
        each_tally(tally, all, id) {
            if (counted[id])
                array_push(&kept.tallies, *tally);
            else if (code->has_inlines && focused_twin(profile, focus, tally->block)->weight)
                array_push(&kept.tallies, (Tally){focus->twins[tally->block], tally->count});
        }
    }
    array_push(&kept.first, (Id)kept.tallies.count);
    return kept;
}

static void filter_costs(Profile *profile, const Filters *filters) {
    Selection *selected = &profile->selected;
    bool *in_thread = stacks_in_thread(profile, filters->thread);
    selected->costs = profile->events.at[selected->event].costs;
    selected->filtered = filters->thread || filters->focus.count;
    if (!selected->filtered) {
        selected->counted = in_thread;
        return;
    }
    Focus focus = focus_new(profile, &filters->focus);
    selected->counted = allocate(profile->stacks.count, sizeof(bool));
    selected->costs = filtered_costs(profile, &selected->costs, in_thread, &focus);
    free(focus.frames);
    free(focus.twins);
    free(in_thread);
}

static void sum_costs(Profile *profile) {
    Selection *selected = &profile->selected;
    size_t count = profile->stacks.count;
    uint32_t *weights = allocate(profile->blocks.count, sizeof *weights);
    bool *is_gap = allocate(profile->codes.count, sizeof *is_gap),
         *below_gap = allocate(count, sizeof *below_gap);
    for (Id id = 0; id < profile->blocks.count; id++) weights[id] = profile->blocks.at[id].weight;
    for (Id id = 0; id < profile->codes.count; id++)
        is_gap[id] = profile->codes.at[id].kind == FUNCTION_GAP;
    selected->self = allocate(count, sizeof(Cost));
    selected->inclusive = allocate(count, sizeof(Cost));
    for (Id id = 0; id < count; id++) {
        const Stack *stack = &profile->stacks.at[id];
        Cost cost = 0;
        each_tally(tally, &selected->costs, id) cost += tally->count * weights[tally->block];
        selected->self[id] = selected->inclusive[id] = cost;
        selected->total += cost;
        below_gap[id] = is_gap[stack->code] || (stack->parent != NONE && below_gap[stack->parent]);
        if (below_gap[id]) selected->shortened += cost;
    }
    for (Id id = count; id--;)
        if (profile->stacks.at[id].parent != NONE)
            selected->inclusive[profile->stacks.at[id].parent] += selected->inclusive[id];
    free(weights);
    free(is_gap);
    free(below_gap);
}

void select_costs(Profile *profile, const Filters *filters) {
    selection_free(&profile->selected);
    profile->selected.event = chosen_event(profile, filters->event);
    profile->selected.hiding = filters->hide.count;
    mark_mine(profile, filters);
    mark_hidden(profile, filters);
    filter_costs(profile, filters);
    sum_costs(profile);
}
