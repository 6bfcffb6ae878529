/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cli/events.h"

#include <string.h>

static void split_names(Strings *lists) {
    static Arena kept;
    Strings names = {0};
    array_each(list, lists) {
        for (const char *name = *list;; name++) {
            size_t length = strcspn(name, ",");
            if (!length) fail("--events takes names with commas between, such as --events=Ir,D1mr");
            array_push(&names, arena_copy(&kept, name, length));
            if (!*(name += length)) break;
        }
    }
    array_free(lists);
    *lists = names;
}

static void record_for(Options *options, const char *event) {
    const char *option = option_that_records(event);
    if (option && (options->sample || options->attach >= 0))
        fail("%s is counted, and cannot be sampled; leave out %s", event,
             options->sample ? "--sample" : "--attach");
    if (option) array_push(&options->tool_options, option);
}

static bool has_event_columns(const View *view) {
    return view->print == view_lines || view->print == view_functions || view->print == view_source;
}

void settle_events(Options *options) {
    ReportOptions *report = &options->report;
    split_names(&report->events);
    if (report->events.count && (report->diff.count || !has_event_columns(options->view)))
        fail("--events goes with --lines, --functions or --source, and no --diff; for one event, "
             "use --event");
    if (report->filters.event)
        record_for(options, report->filters.event);
    else if (report->events.count)
        report->filters.event = report->events.at[0];
    array_each(event, &report->events) record_for(options, *event);
}
