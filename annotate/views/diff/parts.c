/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "views/diff/parts.h"

#include <math.h>

double change_threshold(const Comparison *comparison, double usual_percent) {
    double given = comparison->side[AFTER]->options->threshold;
    return given >= 0 ? given : usual_percent;
}

Cost least_change(const Comparison *comparison, double usual_percent) {
    double least = ceil((double)comparison->total[BEFORE] / 100 *
                        fmin(change_threshold(comparison, usual_percent), 100));
    if (least >= (double)UINT64_MAX) return UINT64_MAX;
    return least < 1 ? 1 : (Cost)least;
}

Style change_style(const Cost cost[SIDES]) {
    if (cost[AFTER] == cost[BEFORE]) return STYLE_PLAIN;
    return cost[AFTER] > cost[BEFORE] ? STYLE_HOT : STYLE_GOOD;
}

void print_totals(const Comparison *comparison) {
    const Report *report = comparison->side[AFTER];
    const Cost *total = comparison->total;
    const char *command = profile_command(report->profile);
    print_paragraph(report, STYLE_STRONG, "%s%s%s %s → %s: %s (%s)", command,
                    command[0] ? ": " : "", report->selection->event->name,
                    report_cost(report, total[BEFORE]).text, report_cost(report, total[AFTER]).text,
                    signed_cost(comparison, total).text, signed_share(comparison, total).text);
    char *base = base_sentence(comparison);
    print_paragraph(report, STYLE_FAINT, "%s", base);
    free(base);
    Sentences warnings = comparison_warnings(comparison);
    array_each(sentence, &warnings) print_paragraph(report, STYLE_WARM, "%s", *sentence);
    sentences_free(&warnings);
    if (report->options->fail_above < 0) return;
    char *verdict = gate_sentence(comparison);
    print_paragraph(report, gate_verdict(comparison) ? STYLE_HOT : STYLE_GOOD, "%s", verdict);
    free(verdict);
}

static Numeral brief_cost(const Report *report, Cost cost) {
    bool has_unit = report->selection->event->print != grouped;
    bool room = report->width >= 120 || report->options->markdown;
    return has_unit || room ? report_cost(report, cost) : abbreviated((double)cost);
}

void change_cells(Table *table, const Comparison *comparison, const Cost cost[SIDES]) {
    table_cell(table, change_style(cost), "%s", signed_cost(comparison, cost).text);
    table_cell(table, change_style(cost), "%s", signed_share(comparison, cost).text);
    table_cell(table, STYLE_PLAIN, "%s", brief_cost(comparison->side[AFTER], cost[BEFORE]).text);
    table_cell(table, STYLE_PLAIN, "%s", brief_cost(comparison->side[AFTER], cost[AFTER]).text);
}

void add_to_rest(Rest *rest, const Cost cost[SIDES]) {
    if (!change_size(cost)) return;
    rest->count++;
    rest->cost[BEFORE] += cost[BEFORE];
    rest->cost[AFTER] += cost[AFTER];
}

void print_rest(const Comparison *comparison, const char *noun, size_t shown, const Rest *rest) {
    const Report *report = comparison->side[AFTER];
    if (!shown && !rest->count)
        print_paragraph(report, STYLE_PLAIN, "No %s changed.", noun);
    else if (!shown)
        print_paragraph(report, STYLE_PLAIN, "No %s changed by %g%% of the total or more.", noun,
                        change_threshold(comparison, USUAL_THRESHOLD));
    if (rest->count)
        print_paragraph(report, STYLE_FAINT, "%s: %s", counted(rest->count, "smaller change").text,
                        signed_cost(comparison, rest->cost).text);
}

void name_cell(Table *table, const Comparison *comparison, Id match, uint32_t depth,
               const Cost inclusive[SIDES]) {
    char *name = format_string("%s%s", match_short_name(comparison, match),
                               match_presence(comparison, match, inclusive));
    int width = comparison->side[AFTER]->width;
    uint32_t room = width > 80 ? (uint32_t)width - 64 : 16;
    char *indent = depth < room
                       ? format_string("%*s", (int)depth, "")
                       : format_string("+%u %*s", depth - depth % room, (int)(depth % room), "");
    table_indented_cell(table, indent, STYLE_PLAIN, name);
    free_each(indent, name);
}
