/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "report/places.h"

#include "util/text.h"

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
