/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "report/places.h"

#include "util/path.h"
#include "util/text.h"

#include <unistd.h>

/* Percentages: of a line's own cost, and of a call's. */
enum { MOST_DESTINATIONS = 3, LEAST_DESTINATION = 10, LEAST_LEAF = 20 };

const char *function_place(const Report *report, Id function) {
    const Function *known = &report->profile->functions.at[function];
    if (report->profile->lines.at[known->line].file != UNKNOWN_FILE)
        return short_line(report->names, known->line);
    return known->object == NONE ? "" : base_name(function_object_path(report->profile, function));
}

const char *known_line(const Report *report, Id line) {
    return line == UNKNOWN_LINE ? "" : short_line(report->names, line);
}

const char *line_text(const Report *report, Id line) {
    return report->profile->lines.at[line].number ? source_line(report->sources, line)
                                                  : "(at no known line)";
}

const char *report_title(const Report *report) {
    const char *command = profile_command(report->profile);
    return *command ? command : report->profile->inputs.at[0].path;
}

char *openable_path(const Report *report, Id file) {
    char *found = source_file_path(&report->profile->files.at[file], &report->options->sources);
    char *path = found ? realpath(found, NULL) : NULL, *here = getcwd(NULL, 0);
    const char *inside = path && here && here[1] ? path_inside(path, here) : NULL;
    char *result = path ? copy_string(inside ? inside : path) : NULL;
    free_each(found, path, here);
    return result;
}

static char *describe_destination(const Report *report, const Destination *found,
                                  const char *last_via) {
    const char *name = brief_name(report->names, found->function),
               *via = brief_name(report->names, found->via);
    bool says_via = strcmp(name, via) != 0 && strcmp(via, last_via) != 0;
    char *leaf = !says_via && percent_of(found->leaf_cost, found->cost) >= LEAST_LEAF
                     ? format_string(" (%s in %s)", report_share(report, found->leaf_cost).text,
                                     brief_name(report->names, found->leaf))
                     : copy_string("");
    char *text = format_string("%s %s %s%s%s%s", report_share(report, found->cost).text,
                               strcmp(name, last_via) == 0 ? "elsewhere in" : "in", name, leaf,
                               says_via ? ", via " : "", says_via ? via : "");
    free(leaf);
    return text;
}

char *destinations_text(const Report *report, const Destinations *all, const LineCost *row,
                        int width) {
    char *text = NULL;
    const char *last_via = "";
    int count = 0;
    Cost in_libraries = 0;
    array_each(found, all) if (found->line == row->line) in_libraries += found->cost;
    array_each(found, all) {
        if (found->line != row->line ||
            percent_of(text ? found->cost : in_libraries, row->own) < LEAST_DESTINATION)
            continue;
        char *part = describe_destination(report, found, last_via);
        char *longer = format_string("%s%s%s", text ? text : "", text ? "; " : "", part);
        free(part);
        if (text && (++count >= MOST_DESTINATIONS || text_width(longer) > width)) {
            free(longer);
            break;
        }
        free(text);
        text = longer;
        last_via = brief_name(report->names, found->via);
    }
    return text;
}
