/* SPDX-License-Identifier: GPL-2.0-or-later */
/* --speedscope: the call tree as an evented profile, which unlike a list of stacks takes two events
 * for each node however deep it is. */
#include "analyse/tree.h"
#include "util/text.h"
#include "views/graphics/look.h"
#include "views/pictures.h"

#include <inttypes.h>

/* Returns each function's number among the frames. */
static Id *put_frames(const Report *report, const Tree *tree) {
    const Profile *profile = report->profile;
    Id *numbers = allocate_ids(profile->functions.count), count = 0;
    array_each(node, tree) {
        if (node->function == NONE || numbers[node->function] != NONE) continue;
        fputs(count ? ",\n{\"name\":" : "\n{\"name\":", report->out);
        numbers[node->function] = count++;
        text_put_json(report->out, short_name(report->names, node->function));
        const Line *line = &profile->lines.at[profile->functions.at[node->function].line];
        if (line->file != UNKNOWN_FILE) {
            fputs(",\"file\":", report->out);
            text_put_json(report->out, profile->files.at[line->file].path);
        }
        if (line->number) fprintf(report->out, ",\"line\":%" PRIu32, line->number);
        fputc('}', report->out);
    }
    return numbers;
}

static void put_events(FILE *out, const Tree *tree, const Id *numbers) {
    Cost clock = 0;
    Id open = 0;
    for (Id next = 1; next <= tree->count; next++) {
        Id parent = next < tree->count ? tree->at[next].parent : 0;
        for (; open != parent; open = tree->at[open].parent) {
            clock += tree->at[open].self + tree->at[open].omitted;
            fprintf(out, ",\n{\"type\":\"C\",\"frame\":%" PRIu32 ",\"at\":%" PRIu64 "}",
                    numbers[tree->at[open].function], clock);
        }
        if (next == tree->count) break;
        fprintf(out, "%s\n{\"type\":\"O\",\"frame\":%" PRIu32 ",\"at\":%" PRIu64 "}",
                next > 1 ? "," : "", numbers[tree->at[next].function], clock);
        open = next;
    }
}

int view_speedscope(const Report *report) {
    const Profile *profile = report->profile;
    FILE *out = report->out;
    Tree tree = tree_build(profile, (TreeShape){.least = report_least(report, 0)});
    char *title = captioned_command(profile);

    fputs("{\"$schema\":\"https://www.speedscope.app/file-format-schema.json\",\n"
          "\"exporter\":\"flamegrind\",\"name\":",
          out);
    text_put_json(out, title);
    fputs(",\n\"shared\":{\"frames\":[", out);
    Id *numbers = put_frames(report, &tree);
    fputs("]},\n\"profiles\":[{\"type\":\"evented\",\"name\":", out);
    text_put_json(out, title);
    fprintf(out, ",\"unit\":\"%s\",\"startValue\":0,\"endValue\":%" PRIu64 ",\"events\":[",
            event_is_time(selected_event(profile)) ? "microseconds" : "none",
            profile->selected.total);
    put_events(out, &tree, numbers);
    fputs("]}]}\n", out);

    free(numbers);
    free(title);
    array_free(&tree);
    return 0;
}
