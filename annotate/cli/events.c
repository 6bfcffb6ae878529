/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cli/events.h"

static void record_for(Options *options, const char *event) {
    const char *option = option_that_records(event);
    if (option && (options->sample || options->attach >= 0))
        fail("%s is counted, and cannot be sampled; leave out %s", event,
             options->sample ? "--sample" : "--attach");
    if (option) array_push(&options->tool_options, option);
}

void settle_events(Options *options) {
    if (options->report.filters.event) record_for(options, options->report.filters.event);
}
