/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "views/text/parts.h"

#include "report/warnings.h"

void print_opening(const Report *report) {
    print_heading(report);
    Sentences advice = report_warnings(report, WARN_OF_RUN);
    array_each(sentence, &advice) print_wrapped(report, STYLE_WARM, "! %s", *sentence);
    sentences_free(&advice);
    fputc('\n', report->out);
}

void print_left_out(const Report *report, size_t count, const char *noun, Cost cost) {
    if (!count) return;
    print_wrapped(report, STYLE_FAINT,
                  "Left out: %s, %s in all. --top=0 --threshold=0 shows everything.",
                  counted(count, noun).text, report_share(report, cost).text);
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
    return report->selection->mine[function] ? STYLE_STRONG : STYLE_PLAIN;
}

char *nesting_indent(uint32_t depth, const char *mark) {
    return depth ? format_string("%*s%s", (int)depth - 1, "", mark) : copy_string("");
}
