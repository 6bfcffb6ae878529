/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "compare/sides.h"

#include "analyse/match.h"
#include "compare/clones.h"

#include <string.h>

static const char *file_name(const Profile *profile) {
    return profile->inputs.at[0].path;
}

/* The gate never settles for whatever event comes first. */
static const char *compared_event(const Report *after) {
    if (after->options->filters.event) return after->options->filters.event;
    if (after->options->fail_above >= 0 || find_event(after->profile, "instructions") != NONE)
        return "instructions";
    return after->selection->event->name;
}

static bool has_function(const Selection *selection, const char *typed) {
    bool *matches = allocate(selection->profile->functions.count, sizeof(bool));
    size_t count = match_functions(selection, typed, matches);
    free(matches);
    return count > 0;
}

/* A clone's name now means the function that it was merged into. */
static const char *merged_name(Arena *arena, const char *typed) {
    return arena_copy(arena, typed, name_length_without_clone(typed));
}

/* Adds the functions that were asked for to `filters`. One to hide may be new or gone. */
static bool add_functions(const Profile *profile, const Filters *asked, Filters *filters,
                          Arena *arena, Error *error) {
    if (!asked->focus.count && !asked->hide.count) return true;
    const Selection *whole = selection_new(profile, filters, error);
    if (!whole) return false;
    bool found = true;
    array_each(typed, &asked->focus) {
        array_push(&filters->focus, merged_name(arena, *typed));
        if (!found || has_function(whole, array_last(&filters->focus))) continue;
        char *nearest = nearest_names(whole, *typed);
        found = refuse(error, "--focus=%s matches no function in %s; the nearest are: %s", *typed,
                       file_name(profile), nearest);
        free(nearest);
    }
    array_each(typed, &asked->hide) {
        const char *name = merged_name(arena, *typed);
        if (has_function(whole, name)) array_push(&filters->hide, name);
    }
    selection_free(whole);
    return found;
}

/* Code that ran may well cause no miss or allocation. A whole run with none was not watched. */
static bool was_measured(const Selection *selection, Filters filters, Error *error) {
    if (selection->total || !selection->event->total) return selection->total;
    filters.event = main_event(selection->profile)->name;
    const Selection *ran = selection_new(selection->profile, &filters, error);
    if (!ran) return false;
    bool any = ran->total;
    selection_free(ran);
    return any;
}

static bool open_side(const Report *model, const Profile *profile, Report **side) {
    const char *event = compared_event(model);
    bool gated = model->options->fail_above >= 0;
    if (gated && profile->sampled)
        return refuse(
            model->error,
            "%s is sampled, and --fail-above needs exact counts: record it without --sample or "
            "--attach",
            file_name(profile));
    const char *option = option_that_records(event);
    if (find_event(profile, event) == NONE && option)
        return refuse(model->error, "%s has no event '%s' to compare; record it again with %s",
                      file_name(profile), event, option);
    if (find_event(profile, event) == NONE)
        return refuse(
            model->error,
            "%s has no event '%s' to compare (its first is '%s'); name one that both profiles "
            "have with --event",
            file_name(profile), event, main_event(profile)->name);
    Filters filters = model->options->filters;
    filters.event = event;
    filters.focus = filters.hide = (Strings){0};
    Arena arena = {0};
    if (add_functions(profile, &model->options->filters, &filters, &arena, model->error))
        *side = report_like(model, profile, &filters);
    bool is_empty = *side && gated && !was_measured((*side)->selection, filters, model->error);
    array_free(&filters.focus);
    array_free(&filters.hide);
    arena_free(&arena);
    if (!*side) return false;
    if (is_empty)
        return refuse(
            model->error,
            "%s has no %s%s, so --fail-above has nothing to compare; check what was recorded",
            file_name(profile), event, (*side)->selection->filtered ? " within the filters" : "");
    return true;
}

/* A function to hide that neither side has is misspelt. */
static bool check_hidden(const Sides *sides, const Report *model) {
    Arena arena = {0};
    bool known = true;
    array_each(typed, &model->options->filters.hide) {
        const char *name = merged_name(&arena, *typed);
        if (!known || has_function(sides->reports[BEFORE]->selection, name)) continue;
        bool *matches = allocate(sides->merged[AFTER].functions.count, sizeof(bool));
        known = require_functions(sides->reports[AFTER]->selection, "--hide", name, matches,
                                  model->error);
        free(matches);
    }
    arena_free(&arena);
    return known;
}

Sides *sides_new(const Profile *base, const Report *report) {
    Sides *sides = allocate(1, sizeof *sides);
    sides->merged[BEFORE] = with_clones_merged(base);
    sides->merged[AFTER] = with_clones_merged(report->profile);
    if (!open_side(report, &sides->merged[AFTER], &sides->reports[AFTER]) ||
        !open_side(report, &sides->merged[BEFORE], &sides->reports[BEFORE]) ||
        !check_hidden(sides, report)) {
        sides_free(sides);
        return NULL;
    }
    sides->comparison = comparison_new(sides->reports[BEFORE], sides->reports[AFTER]);
    return sides;
}

void sides_free(Sides *sides) {
    comparison_free(&sides->comparison);
    for (Side side = BEFORE; side < SIDES; side++) {
        report_free(sides->reports[side]);
        merged_profile_free(&sides->merged[side]);
    }
    free(sides);
}
