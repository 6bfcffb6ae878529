/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "report/report.h"

#include <math.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { USUAL_WIDTH = 100, LEAST_WIDTH = 40, MOST_WIDTH = 1000 };

/* A pipe into a pager ends on the terminal that standard error has. */
static int width_for(FILE *out, const ReportOptions *options) {
    const char *columns = getenv("COLUMNS");
    long width = columns ? strtol(columns, NULL, 10) : 0;
    struct winsize size = {0};
    if (width <= 0 && (ioctl(fileno(out), TIOCGWINSZ, &size) == 0 ||
                       (!options->output && ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0)))
        width = size.ws_col;
    if (width <= 0) return USUAL_WIDTH;
    return width < LEAST_WIDTH ? LEAST_WIDTH : width > MOST_WIDTH ? MOST_WIDTH : (int)width;
}

static bool color_for(FILE *out, ColorChoice choice) {
    const char *no_color = getenv("NO_COLOR"), *terminal = getenv("TERM");
    if (choice != COLOR_AUTO) return choice == COLOR_ALWAYS;
    return !(no_color && *no_color) && !(terminal && strcmp(terminal, "dumb") == 0) &&
           isatty(fileno(out));
}

Report *report_like(const Report *model, const Profile *profile, const Filters *filters) {
    const Selection *selection = selection_new(profile, filters, model->error);
    if (!selection) return NULL;
    Report *report = allocate(1, sizeof *report);
    *report = *model;
    report->profile = profile;
    report->selection = selection;
    report->names = names_new(selection, report->options->full_names);
    report->sources = sources_new(profile, &report->options->sources);
    return report;
}

Report report_blank(const ReportOptions *options, FILE *out, Error *error) {
    return (Report){.options = options,
                    .out = out,
                    .width = width_for(out, options),
                    .color = color_for(out, options->color),
                    .error = error};
}

Report *report_new(const Profile *profile, const ReportOptions *options, FILE *out, Error *error) {
    Report model = report_blank(options, out, error);
    return report_like(&model, profile, &options->filters);
}

void report_free(Report *report) {
    if (!report) return;
    names_free(report->names);
    sources_free(report->sources);
    selection_free(report->selection);
    free(report);
}

Cost report_least(const Report *report, double usual_percent) {
    const ReportOptions *options = report->options;
    double percent = options->threshold >= 0 ? options->threshold : usual_percent;
    return (Cost)ceill((long double)report->selection->total * percent / 100);
}

/* Asking for a threshold lifts the usual number of rows. */
size_t report_top(const Report *report, size_t usual) {
    const ReportOptions *options = report->options;
    if (options->top < 0) return options->threshold >= 0 ? SIZE_MAX : usual;
    return options->top ? (size_t)options->top : SIZE_MAX;
}

Numeral report_cost(const Report *report, Cost cost) {
    return report->selection->event->print(cost);
}

Numeral report_share(const Report *report, Cost cost) {
    return percentage(cost, report->selection->total);
}
