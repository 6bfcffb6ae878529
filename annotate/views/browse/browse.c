/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "views/browse/browse.h"

#include "views/browse/frame.h"
#include "views/browse/keys.h"

bool can_browse(FILE *out, Error *error) {
    return screen_possible(out, error);
}

static bool browse(const Report *report, const Comparison *comparison) {
    if (!screen_open(report->out, report->color, report->error)) return false;
    Browser browser = {0};
    Scope *scope = scope_new(report, comparison);
    go_to(&browser, (Visit){.page = scope->has_own_code ? &lines_page : &functions_page,
                            .scope = scope,
                            .owns_scope = true,
                            .subject = NO_SPOT,
                            .sort = UNSORTED,
                            .inverted = report->options->inverted,
                            .all_frames = report->options->all_frames});
    while (!browser.finished) {
        draw_frame(&browser);
        handle_input(&browser, screen_input());
    }
    screen_close();
    browser_free(&browser);
    return true;
}

bool view_browse(const Report *report) {
    return browse(report, NULL);
}

void compare_browse(const Comparison *comparison) {
    const Report *report = comparison->side[AFTER];
    if (!browse(report, comparison)) warning("%s", report->error->text);
}
