/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "views/text/terminal.h"

#include "report/places.h"
#include "report/warnings.h"
#include "views/text/links.h"
#include "views/text/markdown.h"

#include <limits.h>
#include <stdarg.h>

static const char *const escapes[] = {
    [STYLE_STRONG] = "1", [STYLE_FAINT] = "2", [STYLE_PLACE] = "36",
    [STYLE_HOT] = "1;31", [STYLE_WARM] = "35", [STYLE_GOOD] = "32"};

Style heat(const Report *report, Cost cost) {
    double percent = percent_of(cost, report->selection->total);
    return percent >= 20 ? STYLE_HOT : percent >= 5 ? STYLE_WARM : STYLE_PLAIN;
}

int print_styled(const Report *report, Style style, const char *text, int width, Cut cut) {
    bool styled = report->color && style != STYLE_PLAIN && *text;
    bool linked = style == STYLE_PLACE && *text && link_begin(report, text);
    if (styled) fprintf(report->out, "\033[%sm", escapes[style]);
    int used = text_put_fitted(report->out, text, width, cut);
    if (styled) fputs("\033[0m", report->out);
    if (linked) link_end(report);
    return used;
}

int row_width(const Report *report) {
    return report->options->full_names ? INT_MAX / 2 : report->width;
}

void print_row(const Report *report, Style style, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = format_arguments(format, arguments);
    va_end(arguments);
    print_styled(report, style, text, row_width(report), CUT_END);
    fputc('\n', report->out);
    free(text);
}

char *row_end(char *text, int room) {
    char *end = strchrnul(text + strspn(text, " "), ' ');
    while (*end) {
        char *next = strchrnul(end + 1, ' '), kept = *next;
        *next = '\0';
        bool fits = text_width(text) <= room;
        *next = kept;
        if (!fits) break;
        end = next;
    }
    return end;
}

int print_wrapped(const Report *report, Style style, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = format_arguments(format, arguments);
    va_end(arguments);
    int rows = 0;
    for (char *row = text; *row; rows++) {
        int indent = rows ? 2 : 0;
        char *end = row_end(row, report->width - indent), *next = *end ? end + 1 : end;
        *end = '\0';
        fprintf(report->out, "%*s", indent, "");
        print_styled(report, style, row, row_width(report) - indent, CUT_MIDDLE);
        fputc('\n', report->out);
        row = next;
    }
    free(text);
    return rows;
}

void print_paragraph(const Report *report, Style style, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = format_arguments(format, arguments);
    va_end(arguments);
    if (report->options->markdown) {
        const char *emphasis = style == STYLE_PLAIN || style == STYLE_FAINT ? "" : "**";
        fputs(emphasis, report->out);
        markdown_put_prose(report->out, text);
        fprintf(report->out, "%s\n\n", emphasis);
    } else {
        print_wrapped(report, style, "%s", text);
    }
    free(text);
}

void print_section(const Report *report, const char *title) {
    if (report->options->markdown) {
        fprintf(report->out, "#### %s\n\n", title);
        return;
    }
    fputc('\n', report->out);
    print_row(report, STYLE_STRONG, "%s", title);
}

Numeral counted(uint64_t count, const char *noun) {
    Numeral result = grouped(count);
    size_t length = strlen(result.text);
    snprintf(result.text + length, sizeof result.text - length, " %s%s", noun,
             count == 1 ? "" : "s");
    return result;
}

Numeral count_or_blank(uint64_t count) {
    return count ? grouped(count) : (Numeral){""};
}

static size_t count_processes(const Profile *profile) {
    Map pids = {0};
    array_each(part, &profile->parts) map_intern(&pids, part->pid, 0);
    size_t count = pids.count;
    map_free(&pids);
    return count;
}

char *describe_total(const Report *report) {
    const Selection *selection = report->selection;

    size_t processes = count_processes(selection->profile), threads = 0;
    array_each(thread, &selection->profile->threads) threads += thread->merged;

    char among[80] = "";
    if (processes > 1)
        snprintf(among, sizeof among, " in %zu processes", processes);
    else if (selection->thread)
        snprintf(among, sizeof among, " in thread %llu", (unsigned long long)selection->thread);
    else if (threads > 1)
        snprintf(among, sizeof among, " in %s", counted(threads, "thread").text);
    return format_string("%s %s%s", report_cost(report, selection->total).text,
                         selection->event->after_total, among);
}

int print_heading(const Report *report) {
    char *total = describe_total(report);
    int used = print_styled(report, STYLE_STRONG, report_title(report),
                            row_width(report) - text_width(total) - 2, CUT_COMMAND);
    if (used) used += fprintf(report->out, ": ");
    print_styled(report, STYLE_STRONG, total, row_width(report) - used, CUT_END);
    fputc('\n', report->out);
    free(total);
    int rows = 1;
    Sentences caveats = report_warnings(report, WARN_OF_FIGURES);
    array_each(caveat, &caveats) rows += print_wrapped(report, STYLE_PLAIN, "%s", *caveat);
    sentences_free(&caveats);
    return rows;
}
