/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "analyse/selection.h"

#include "analyse/files.h"
#include "analyse/focus.h"
#include "analyse/match.h"
#include "symbolise/source_files.h"

#include <inttypes.h>
#include <string.h>

/* Of a sampled process that never ran, the question is where it hangs. */
static const Event *usual_event(const Profile *profile) {
    const Event *idle = idle_event(profile);
    const Event *busy = main_event(profile);
    uint64_t wall_us = profile->parts.count ? profile->parts.at[0].wall_us : 0;
    /* A little time that no sample saw, such as start-up, does not count as running. */
    bool ran = busy->samples || busy->total > wall_us / 20;
    bool hangs = profile->sampled && !ran && idle && idle->total;
    return hangs ? idle : main_event(profile);
}

static const Event *event_named(const Profile *profile, const char *name, Error *error) {
    Id event = find_event(profile, name);
    if (event != NONE) return &profile->events.at[event];
    char *known = copy_string("");
    array_each(other, &profile->events) {
        char *longer = format_string("%s%s%s", known, *known ? ", " : "", other->name);
        free(known);
        known = longer;
    }
    const char *option = option_that_records(name);
    refuse(error, "--event: the profile has no event \"%s\"; it has %s%s%s", name, known,
           option ? ". Record it with " : "", option ? option : "");
    free(known);
    return NULL;
}

static void override_mine(Selection *selection, const Strings *globs, bool mine) {
    const Profile *profile = selection->profile;
    array_each(glob, globs) {
        bool any = false;
        for (Id file = UNKNOWN_FILE + 1; file < profile->files.count; file++) {
            if (!path_matches(*glob, profile->files.at[file].path)) continue;
            selection->own_files[file] = mine;
            any = true;
        }
        if (!any)
            add_sentence(&selection->unmatched,
                         "--%s: no source file in the profile matches \"%s\"",
                         mine ? "mine" : "not-mine", *glob);
    }
}

static void mark_mine(Selection *selection, const Filters *filters) {
    const Profile *profile = selection->profile;
    selection->own_files = guess_own_files(profile);
    override_mine(selection, &filters->mine, true);
    override_mine(selection, &filters->not_mine, false);
    selection->mine = allocate(profile->functions.count, sizeof(bool));
    for (Id id = 0; id < profile->functions.count; id++) {
        const Function *function = &profile->functions.at[id];
        selection->mine[id] = !function->generated && line_is_mine(selection, function->line);
    }
}

static bool mark_named(const Selection *selection, const char *option, const Strings *names,
                       bool *marks, Error *error) {
    array_each(name,
               names) if (!require_functions(selection, option, *name, marks, error)) return false;
    return true;
}

static bool mark_hidden(Selection *selection, const Filters *filters, Error *error) {
    const Profile *profile = selection->profile;
    selection->hiding = filters->hide.count;
    selection->hidden = allocate(profile->functions.count, sizeof(bool));
    for (Id id = 0; id < profile->functions.count; id++) {
        FunctionKind kind = profile->functions.at[id].kind;
        selection->hidden[id] =
            kind == FUNCTION_STUB || (kind == FUNCTION_THREAD && !filters->split_threads);
    }
    return mark_named(selection, "--hide", &filters->hide, selection->hidden, error);
}

static bool mark_thread(Selection *selection, uint64_t number, Error *error) {
    const Profile *profile = selection->profile;
    bool *inside = selection->counted = allocate(profile->stacks.count, sizeof(bool));
    if (!(selection->thread = number)) {
        memset(inside, true, profile->stacks.count);
        return true;
    }
    bool *chosen = allocate(profile->codes.count, sizeof *chosen), any = false;
    uint64_t highest = 0;
    array_each(thread, &profile->threads) {
        any |= chosen[thread->code] = thread->number == number;
        if (thread->number > highest) highest = thread->number;
    }
    for (Id id = 0; id < profile->stacks.count; id++) {
        const Stack *stack = &profile->stacks.at[id];
        inside[id] = stack->parent == NONE ? chosen[stack->code] : inside[stack->parent];
    }
    free(chosen);
    return any || refuse(error,
                         "--thread: the profile has no thread %" PRIu64 "; the highest is %" PRIu64
                         ", and --threads --functions lists them",
                         number, highest);
}

static bool filter_costs(Selection *selection, const Filters *filters, Error *error) {
    const Profile *profile = selection->profile;
    const Event *event = selection->event;
    selection->owns_costs = event->amounts.count;
    Tallies whole = selection->costs =
        selection->owns_costs ? priced_tallies(main_event(profile), event) : event->costs;
    selection->blocks.at = profile->blocks.at;
    selection->blocks.count = profile->blocks.count;
    selection->pieces.at = profile->pieces.at;
    selection->pieces.count = profile->pieces.count;
    if (!filters->thread && !filters->focus.count) return true;
    Target focused = target_new(profile);
    selection->filtered = true;
    array_each(typed, &filters->focus) {
        selection->filtered =
            selection->filtered && target_add(&focused, selection, "--focus", *typed, error);
    }
    if (selection->filtered) keep_focused_costs(selection, filters->focus.count ? &focused : NULL);
    if (selection->filtered && selection->owns_costs) free_each(whole.tallies.at, whole.first.at);
    selection->owns_costs |= selection->filtered;
    target_free(&focused);
    return selection->filtered;
}

static void sum_costs(Selection *selection) {
    const Profile *profile = selection->profile;
    size_t count = profile->stacks.count;
    uint32_t *weights = allocate(selection->blocks.count, sizeof *weights);
    bool *is_gap = allocate(profile->codes.count, sizeof *is_gap),
         *below_gap = allocate(count, sizeof *below_gap);
    for (Id id = 0; id < selection->blocks.count; id++)
        weights[id] = selection->blocks.at[id].weight;
    for (Id id = 0; id < profile->codes.count; id++)
        is_gap[id] = profile->codes.at[id].kind == FUNCTION_GAP;
    selection->self = allocate(count, sizeof(Cost));
    selection->inclusive = allocate(count, sizeof(Cost));
    for (Id id = 0; id < count; id++) {
        const Stack *stack = &profile->stacks.at[id];
        Cost cost = 0;
        each_tally(tally, &selection->costs, id) cost += tally->count * weights[tally->block];
        selection->self[id] = selection->inclusive[id] = cost;
        selection->total += cost;
        below_gap[id] = is_gap[stack->code] || (stack->parent != NONE && below_gap[stack->parent]);
        if (below_gap[id]) selection->shortened += cost;
    }
    for (Id id = count; id--;)
        if (profile->stacks.at[id].parent != NONE)
            selection->inclusive[profile->stacks.at[id].parent] += selection->inclusive[id];
    free_each(weights, is_gap, below_gap);
}

const Selection *selection_new(const Profile *profile, const Filters *filters, Error *error) {
    const Event *event =
        filters->event ? event_named(profile, filters->event, error) : usual_event(profile);
    if (!event) return NULL;
    Selection *selection = allocate(1, sizeof *selection);
    *selection = (Selection){.profile = profile, .event = event};
    mark_mine(selection, filters);
    if (!mark_hidden(selection, filters, error) ||
        !mark_thread(selection, filters->thread, error) ||
        !filter_costs(selection, filters, error)) {
        selection_free(selection);
        return NULL;
    }
    sum_costs(selection);
    return selection;
}

void selection_free(const Selection *selection) {
    Selection *owned = (Selection *)selection;
    if (!owned) return;
    if (owned->owns_costs) free_each(owned->costs.tallies.at, owned->costs.first.at);
    if (owned->blocks.capacity) free_each(owned->blocks.at, owned->pieces.at);
    sentences_free(&owned->unmatched);
    free_each(owned->self, owned->inclusive, owned->counted, owned->own_files, owned->mine,
              owned->hidden, owned);
}

Id frame_own_line(const Selection *selection, Id frame) {
    const Frame *known = &selection->profile->frames.at[frame];
    const Function *function = &selection->profile->functions.at[known->function];
    if (selection->hidden[known->function] || function->generated) return NONE;
    if (line_is_mine(selection, known->line)) return known->line;
    /* Library code that was inlined into yours, with no record of where. */
    return selection->mine[known->function] ? function->somewhere : NONE;
}
