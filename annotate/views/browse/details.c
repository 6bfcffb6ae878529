/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "views/browse/details.h"

#include "views/browse/rows.h"

#include <sys/param.h>

static const char *position(Browser *browser) {
    size_t before = 0, all = 0;
    if (this_visit(browser)->page->draw || !selected_row(browser)) return "";
    for (size_t i = 0; i < browser->rows.count; i++) {
        all += can_select(&browser->rows.at[i]);
        if (i == browser->cursor) before = all;
    }
    return arena_format(&browser->scratch, " %zu/%zu ", before, all);
}

static void draw_rule(Browser *browser, int row, Spot spot) {
    const Report *report = this_report(browser);
    const char *count = position(browser);
    const char *place = spot.line != NONE       ? known_line(report, spot.line)
                        : spot.function != NONE ? function_place(report, spot.function)
                                                : "";
    Look faint = {.style = STYLE_FAINT};
    int right = screen_width() - 1 - text_width(count), left = 1;
    screen_fill((Strip){row, 0, screen_width()}, faint, "─");
    screen_text((Strip){row, right, text_width(count)}, faint, count, CUT_END);
    if (spot.function == NONE && !*place) return;
    screen_fill((Strip){row, left++, 1}, faint, " ");
    if (*place) {
        left += screen_text((Strip){row, left, (right - left) / 2}, (Look){.style = STYLE_PLACE},
                            place, CUT_SCOPES);
        screen_fill((Strip){row, left++, 1}, faint, " ");
    }
    if (spot.function == NONE) return;
    const char *name = report->profile->functions.at[spot.function].name;
    if (text_width(name) > right - left - 2) name = short_name(report->names, spot.function);
    left += screen_text((Strip){row, left, right - left - 2}, (Look){.style = STYLE_STRONG}, name,
                        CUT_SCOPES);
    screen_fill((Strip){row, left, 1}, faint, " ");
}

static const char *describe_line(Browser *browser, Id line) {
    Scope *scope = this_scope(browser);
    const Report *report = scope->report;
    const LineCost *cost = scope_line(scope, line);
    if (!cost) return "";
    char *where = scope_destinations(scope, cost, screen_width() - 2);
    const char *text =
        where ? arena_format(&browser->scratch, "%s", where)
              : arena_format(&browser->scratch, "%s %s, %s inclusive%s%s",
                             report_cost(report, cost->own ? cost->own : cost->self).text,
                             cost->own ? "own" : "self", report_cost(report, cost->inclusive).text,
                             cost->executions ? ", " : "",
                             cost->executions ? counted(cost->executions, "run").text : "");
    free(where);
    return text;
}

static const char *describe_function(Browser *browser, Id function) {
    const Report *report = this_report(browser);
    array_each(cost, scope_functions(this_scope(browser))) {
        if (cost->function == function)
            return arena_format(&browser->scratch, "%s self, %s inclusive",
                                report_cost(report, cost->self).text,
                                report_cost(report, cost->inclusive).text);
    }
    return "";
}

static const char *describe(Browser *browser, const Row *row) {
    const Page *page = this_visit(browser)->page;
    if (page->describe) return page->describe(browser, row);
    const char *text = row->spot.line != NONE       ? describe_line(browser, row->spot.line)
                       : row->spot.function != NONE ? describe_function(browser, row->spot.function)
                                                    : "";
    if (!*text || !this_scope(browser)->comparison) return text;
    return arena_format(&browser->scratch, "Now %s", text);
}

static int least_indentation(const SourceText *text, size_t first, size_t end) {
    size_t least = SIZE_MAX;
    for (size_t number = first; number < end; number++)
        if (*text->lines.at[number - 1])
            least = MIN(least, strspn(text->lines.at[number - 1], " "));
    return least == SIZE_MAX ? 0 : (int)least;
}

static void draw_source(Browser *browser, Area area, const SourceText *text, Line place) {
    Scope *scope = this_scope(browser);
    const Report *report = scope->report;
    size_t first = place.number - MIN(place.number - 1, (size_t)area.height / 2);
    size_t end = MIN(first + area.height, text->lines.count + 1);
    int indentation = least_indentation(text, first, end), digits = snprintf(NULL, 0, "%zu", end);
    for (size_t number = first; number < end; number++) {
        int row = area.top + (int)(number - first);
        Id line = find_line(report->profile, (Line){place.file, number});
        const LineCost *cost = line == NONE ? NULL : scope_line(scope, line);
        const char *code = text->lines.at[number - 1];
        bool chosen = number == place.number;
        if (cost)
            screen_text(
                (Strip){row, 1, 6},
                (Look){.style = percent_of(cost->inclusive, report->selection->total) < 0.1
                                    ? STYLE_FAINT
                                    : heat(report, cost->inclusive)},
                arena_format(&browser->scratch, "%5s", report_share(report, cost->inclusive).text),
                CUT_END);
        screen_text((Strip){row, 8, digits + 2},
                    (Look){.style = chosen ? STYLE_STRONG : STYLE_FAINT},
                    arena_format(&browser->scratch, "%*zu %s", digits, number, chosen ? "→" : "│"),
                    CUT_END);
        screen_text((Strip){row, 11 + digits, screen_width()},
                    (Look){.style = chosen ? STYLE_STRONG : STYLE_PLAIN},
                    *code ? code + indentation : code, CUT_END);
    }
}

/* What a library's function is called from says more than that its source is missing. */
static Id line_to_preview(Browser *browser, const Row *row, Spot spot) {
    const Report *report = this_report(browser);
    const Profile *profile = report->profile;
    Id known = spot.line != NONE || spot.function == NONE
                   ? spot.line
                   : profile->functions.at[spot.function].line;
    if (known != NONE && source_text(report->sources, profile->lines.at[known].file))
        return spot_line(browser, spot);
    return row->call_line;
}

void draw_details(Browser *browser, Area area) {
    const Report *report = this_report(browser);
    const Row *row = selected_row(browser);
    Spot spot = selected_spot(browser);
    if (area.height > 0) draw_rule(browser, area.top, spot);
    if (area.height < 2 || !row) return;
    screen_text((Strip){area.top + 1, 2, screen_width()}, (Look){0}, describe(browser, row),
                CUT_END);
    if (area.height < 3) return;
    Id line = line_to_preview(browser, row, spot);
    Line place = report->profile->lines.at[line == NONE ? UNKNOWN_LINE : line];
    const SourceText *text = source_text(report->sources, place.file);
    if (text && place.number && place.number <= text->lines.count)
        draw_source(browser, (Area){area.top + 2, area.height - 2}, text, place);
    else
        screen_text((Strip){area.top + 2, 2, screen_width()}, (Look){.style = STYLE_FAINT},
                    "No source is at hand.", CUT_END);
}
