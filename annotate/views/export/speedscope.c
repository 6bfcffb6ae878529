/* SPDX-License-Identifier: GPL-2.0-or-later */
/* --speedscope: the call tree as an evented profile, which unlike a list of stacks takes two events
 * for each node however deep it is. */
#include "analyse/tree.h"
#include "util/json.h"
#include "views/graphics/look.h"
#include "views/view.h"

/* Returns each function's number among the frames. */
static Id *put_frames(Json *json, const Report *report, const Tree *tree) {
    const Profile *profile = report->profile;
    Id *numbers = allocate_ids(profile->functions.count);
    json_array(json, "frames");
    json_break_each(json, "");
    array_each(node, tree) {
        if (node->function == NONE || numbers[node->function] != NONE) continue;
        numbers[node->function] = json_count(json);
        const Line *line = &profile->lines.at[profile->functions.at[node->function].line];
        json_object(json, NULL);
        json_text(json, "name", short_name(report->names, node->function));
        if (line->file != UNKNOWN_FILE) json_text(json, "file", profile->files.at[line->file].path);
        if (line->number) json_number(json, "line", line->number);
        json_end(json);
    }
    json_end(json);
    return numbers;
}

static void put_event(Json *json, const char *type, Id frame, Cost clock) {
    json_object(json, NULL);
    json_text(json, "type", type);
    json_number(json, "frame", frame);
    json_number(json, "at", clock);
    json_end(json);
}

static void put_events(Json *json, const Tree *tree, const Id *numbers) {
    Cost clock = 0;
    Id open = 0;
    json_array(json, "events");
    json_break_each(json, "");
    for (Id next = 1; next <= tree->count; next++) {
        Id parent = next < tree->count ? tree->at[next].parent : 0;
        for (; open != parent; open = tree->at[open].parent) {
            clock += tree->at[open].self + tree->at[open].omitted;
            put_event(json, "C", numbers[tree->at[open].function], clock);
        }
        if (next == tree->count) break;
        put_event(json, "O", numbers[tree->at[next].function], clock);
        open = next;
    }
    json_end(json);
}

bool view_speedscope(const Report *report) {
    const Selection *selection = report->selection;
    Tree tree = tree_build(selection, (TreeShape){.least = report_least(report, 0)});
    char *title = captioned_command(report);
    Json json = {.out = report->out};
    json_object(&json, NULL);
    json_text(&json, "$schema", "https://www.speedscope.app/file-format-schema.json");
    json_break(&json, "");
    json_text(&json, "exporter", "flamegrind");
    json_text(&json, "name", title);

    json_break_each(&json, "");
    json_object(&json, "shared");
    Id *numbers = put_frames(&json, report, &tree);
    json_end(&json);

    json_array(&json, "profiles");
    json_object(&json, NULL);
    json_text(&json, "type", "evented");
    json_text(&json, "name", title);
    json_text(&json, "unit", event_exported_unit(selection->event, "none"));
    json_number(&json, "startValue", 0);
    json_number(&json, "endValue", selection->total);
    put_events(&json, &tree, numbers);
    while (json.depth) json_end(&json);

    free_each(numbers, title);
    array_free(&tree);
    return true;
}
