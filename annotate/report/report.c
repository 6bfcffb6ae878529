/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "report/report.h"

#include <math.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { USUAL_WIDTH = 100, LEAST_WIDTH = 40, MOST_WIDTH = 1000 };

/* A pipe into a pager ends on the terminal that standard error has. */
static int width_for(FILE *out, const Options *options) {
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

Report report_new(Profile *profile, const Options *options, FILE *out) {
    return (Report){.profile = profile,
                    .options = options,
                    .names = names_new(profile, options->full_names),
                    .sources = sources_new(profile, &options->sources),
                    .out = out,
                    .width = width_for(out, options),
                    .color = color_for(out, options->color)};
}

void report_free(Report *report) {
    names_free(report->names);
    sources_free(report->sources);
}

Cost report_least(const Report *report, double usual_percent) {
    const Options *options = report->options;
    double percent = options->threshold >= 0 ? options->threshold : usual_percent;
    return (Cost)ceill((long double)report->profile->selected.total * percent / 100);
}

/* Asking for a threshold lifts the usual number of rows. */
size_t report_top(const Report *report, size_t usual) {
    const Options *options = report->options;
    if (options->top < 0) return options->threshold >= 0 ? SIZE_MAX : usual;
    return options->top ? (size_t)options->top : SIZE_MAX;
}

Numeral report_cost(const Report *report, Cost cost) {
    return strcmp(selected_event(report->profile)->unit, "us") == 0 ? duration(cost)
                                                                    : grouped(cost);
}

Numeral report_share(const Report *report, Cost cost) {
    return percentage(cost, report->profile->selected.total);
}
