/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "model/model.h"

#include "model/build.h"

#include <string.h>
#include <strings.h>

Profile *profile_new(void) {
    Profile *profile = allocate(1, sizeof *profile);
    add_line(profile, add_file(profile, "???"), 0);
    array_reserve(&profile->pieces, 1);
    return profile;
}

static void tallies_free(Tallies *costs) {
    array_free(&costs->tallies);
    array_free(&costs->first);
}

void selection_free(Selection *selection) {
    if (selection->filtered) tallies_free(&selection->costs);
    free(selection->self);
    free(selection->inclusive);
    free(selection->counted);
    *selection = (Selection){0};
}

void profile_free(Profile *profile) {
    selection_free(&profile->selected);
    array_each(event, &profile->events) {
        tallies_free(&event->costs);
        array_free(&event->loose);
        array_free(&event->stated_calls);
    }
    const Timeline *timeline = &profile->timeline;
    free_each(profile->files.at, profile->lines.at, profile->functions.at, profile->frames.at,
              profile->objects.at, profile->codes.at, profile->places.at, profile->sites.at,
              profile->blocks.at, profile->pieces.at, profile->stacks.at, profile->folded_calls.at,
              profile->events.at, profile->inputs.at, profile->parts.at, profile->threads.at,
              profile->notes.at, profile->regions.at, timeline->spans.at, timeline->periods.at,
              timeline->marks.at, timeline->blocked.at);
    map_free_each(&profile->index.files, &profile->index.lines, &profile->index.names,
                  &profile->index.functions, &profile->index.positions, &profile->index.frames,
                  &profile->index.objects, &profile->index.codes, &profile->index.sites,
                  &profile->index.points, &profile->index.threads, &profile->index.regions,
                  &profile->index.resumed_depths);
    string_table_free(&profile->strings);
    arena_free(&profile->arena);
    free(profile);
}

const char *profile_command(const Profile *profile) {
    return profile->parts.count ? profile->parts.at[0].command : "";
}

const char *function_path(const Profile *profile, Id function) {
    return line_file(profile, profile->functions.at[function].line)->path;
}

const char *function_object_path(const Profile *profile, Id function) {
    Id object = profile->functions.at[function].object;
    return object == NONE ? "???" : profile->objects.at[object].path;
}

Id frame_own_line(const Profile *profile, Id frame) {
    Id line = profile->frames.at[frame].line;
    const Function *function = &profile->functions.at[profile->frames.at[frame].function];
    if (function->hidden || function->generated) return NONE;
    if (line_file(profile, line)->mine) return line;
    /* Library code that was inlined into yours, with no record of where. */
    return function->mine ? function->somewhere : NONE;
}

Id frames_in_common(const Profile *profile, Id a, Id b) {
    const Frame *frames = profile->frames.at;
    b = frame_at_depth(profile, b, frames[a].depth);
    a = frame_at_depth(profile, a, frames[b].depth);
    while (frames[a].depth && (frames[a].function != frames[b].function ||
                               frames[a].inlined_into != frames[b].inlined_into)) {
        a = frames[a].inlined_into;
        b = frames[b].inlined_into;
    }
    return a;
}

static const char *usual_event_name(const char *name) {
    return strcasecmp(name, "Ir") == 0 ? "instructions" : name;
}

Id find_event(const Profile *profile, const char *name) {
    for (Id i = 0; i < profile->events.count; i++)
        if (strcmp(profile->events.at[i].name, name) == 0) return i;
    for (Id i = 0; i < profile->events.count; i++)
        if (strcasecmp(usual_event_name(profile->events.at[i].name), usual_event_name(name)) == 0)
            return i;
    return NONE;
}
