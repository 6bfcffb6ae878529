/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "model/profile.h"

#include "model/build.h"

#include <string.h>

Profile *profile_new(void) {
    Profile *profile = allocate(1, sizeof *profile);
    add_line(profile, add_file(profile, "???"), 0);
    array_reserve(&profile->pieces, 1);
    return profile;
}

void profile_free(const Profile *finished) {
    Profile *profile = (Profile *)finished;

    array_each(event, &profile->events) {
        array_free(&event->costs.tallies);
        array_free(&event->costs.first);
        array_free(&event->amounts);
        pricing_free(&event->pricing);
        array_free(&event->loose);
        array_free(&event->stated_calls);
    }
    const Timeline *timeline = &profile->timeline;
    free_each(profile->files.at, profile->lines.at, profile->functions.at, profile->frames.at,
              profile->objects.at, profile->codes.at, profile->places.at, profile->sites.at,
              profile->blocks.at, profile->pieces.at, profile->stacks.at, profile->folded_calls.at,
              profile->events.at, profile->inputs.at, profile->parts.at, profile->threads.at,
              profile->notes.at, profile->doubts.at, profile->regions.at, timeline->spans.at,
              timeline->periods.at, timeline->marks.at, timeline->blocked.at,
              timeline->readings.at);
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

int line_order(const Profile *profile, Id a, Id b) {
    if (a == b) return 0;
    int order = strcmp(line_file(profile, a)->path, line_file(profile, b)->path);
    return order ? order : ORDER(profile->lines.at[a].number, profile->lines.at[b].number);
}

int function_order(const Profile *profile, Id a, Id b) {
    if (a == b) return 0;
    const Function *left = &profile->functions.at[a], *right = &profile->functions.at[b];
    int order = strcmp(left->name, right->name);
    if (!order) order = strcmp(function_path(profile, a), function_path(profile, b));
    if (!order) order = strcmp(function_object_path(profile, a), function_object_path(profile, b));
    if (!order) order = line_order(profile, left->line, right->line);
    if (!order) order = ORDER(left->kind, right->kind);
    return order ? order : ORDER(a, b);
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

const Event *idle_event(const Profile *profile) {
    array_each(event, &profile->events) if (event->idle) return event;
    return NULL;
}

Id find_event(const Profile *profile, const char *name) {
    for (Id i = 0; i < profile->events.count; i++)
        if (strcmp(profile->events.at[i].name, name) == 0) return i;
    for (Id i = 0; i < profile->events.count; i++)
        if (event_is_called(&profile->events.at[i], name)) return i;
    return NONE;
}
