/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "views/text/parts.h"

#include "analyse/advice.h"

#include <inttypes.h>

void print_opening(const Report *report) {
    print_heading(report);
    Advice advice = find_advice(report->profile, report->names, report->sources);
    array_each(sentence, &advice) print_wrapped(report, STYLE_WARM, "! %s", *sentence);
    advice_free(&advice);
    fputc('\n', report->out);
}

void print_left_out(const Report *report, size_t count, const char *noun, Cost cost) {
    if (!count) return;
    print_wrapped(report, STYLE_FAINT,
                  "Left out: %s, %s in all. --top=0 --threshold=0 shows everything.",
                  counted(count, noun).text, report_share(report, cost).text);
}

char *loop_place(const Report *report, const Loop *loop) {
    Line line = report->profile->lines.at[loop->line];
    if (line.file == UNKNOWN_FILE) return format_string("0x%" PRIx64, loop->address);
    const char *first = short_line(report->names, loop->line);
    return line.number && loop->last_line > line.number
               ? format_string("%s-%u", first, loop->last_line)
               : copy_string(first);
}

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

void print_skipped(const Report *report, const Tree *tree) {
    size_t count = 0;
    array_each(node, tree) count += node->skipped;
    if (count)
        print_wrapped(report, STYLE_FAINT,
                      "Skipped at each …: library frames, %s in all. --all-frames shows them.",
                      grouped(count).text);
}

Style function_style(const Report *report, Id function) {
    return report->profile->functions.at[function].mine ? STYLE_STRONG : STYLE_PLAIN;
}

char *nesting_indent(uint32_t depth, const char *mark) {
    return depth ? format_string("%*s%s", (int)depth - 1, "", mark) : copy_string("");
}
