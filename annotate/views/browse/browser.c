/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "views/browse/browser.h"

#include "views/browse/frame.h"
#include "views/browse/rows.h"

#include <sys/param.h>

void say(Browser *browser, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    free(browser->message);
    browser->message = format_arguments(format, arguments);
    va_end(arguments);
}

void forget_message(Browser *browser) {
    free(browser->message);
    browser->message = NULL;
}

const Row *selected_row(Browser *browser) {
    const Row *row =
        browser->cursor < browser->rows.count ? &browser->rows.at[browser->cursor] : NULL;
    return row && can_select(row) ? row : NULL;
}

Spot selected_spot(Browser *browser) {
    const Row *row = selected_row(browser);
    Spot spot = row ? row->spot : NO_SPOT, subject = this_visit(browser)->subject;
    if (spot.line == NONE && spot.function != NONE && spot.function == subject.function)
        spot.line = subject.line;
    return spot;
}

Id spot_line(Browser *browser, Spot spot) {
    const Profile *profile = this_report(browser)->profile;
    if (spot.line != NONE && profile->lines.at[spot.line].number) return spot.line;
    if (spot.function == NONE) return NONE;
    Id defined = profile->functions.at[spot.function].line;
    if (profile->lines.at[defined].file == UNKNOWN_FILE) return NONE;
    Id hottest = scope_hottest_line(this_scope(browser), spot.function);
    return hottest == NONE ? defined : hottest;
}

static void fill(Browser *browser, bool everything) {
    browser->rows.count = 0;
    browser->fields = (Fields){0};
    browser->title = NULL;
    arena_free(&browser->texts);
    this_visit(browser)->page->fill(browser, everything);
}

void fill_everything(Browser *browser) {
    if (this_visit(browser)->page->reveal) fill(browser, true);
}

void refill(Browser *browser, const Row *row) {
    const Page *page = this_visit(browser)->page;
    Row wanted = row ? *row : (Row){.kind = ROW_NOTE};
    if (row && page->reveal) page->reveal(browser, &wanted);
    fill(browser, false);
    browser->cursor = row_like(&browser->rows, &wanted);
    if (!row && page->reveal && selected_row(browser)) page->reveal(browser, selected_row(browser));
}

static void scroll_to_offset(Browser *browser, int offset) {
    browser->top = browser->cursor - MIN(browser->cursor, (size_t)MAX(offset, 0));
}

/* A function that the page lacks is stood in for by its nearest caller that it has. */
static const Row *row_for_subject(Browser *browser) {
    const Visit *visit = this_visit(browser);
    const Row *row = visit->page->find ? visit->page->find(browser, visit->subject) : NULL;
    if (!row) row = row_for_spot(browser, visit->subject);
    bool on_trail = browser->trail.count && array_last(&browser->trail) == visit->subject.function;
    for (size_t i = browser->trail.count; on_trail && !row && i--;)
        row = row_for_spot(browser, (Spot){browser->trail.at[i], NONE});
    return row;
}

static void clear_page(Browser *browser) {
    listings_free(&browser->listings);
    array_free(&browser->machine);
}

Visit visit_to(Browser *browser, const Page *page) {
    const Visit *from = this_visit(browser);
    Spot spot = selected_spot(browser);
    bool lost = spot.function == NONE;
    bool chosen = from->moved || from->subject.function == NONE;
    return (Visit){.page = page,
                   .scope = from->scope,
                   .subject = chosen && !lost ? spot : from->subject,
                   .sort = page == from->page ? from->sort : UNSORTED,
                   .inverted = from->inverted,
                   .all_frames = from->all_frames};
}

static void push_visit(Browser *browser, Visit visit) {
    if (browser->history.count) {
        const Row *row = selected_row(browser);
        this_visit(browser)->selected = row ? *row : (Row){.kind = ROW_NOTE};
        this_visit(browser)->offset = (int)(browser->cursor - browser->top);
    }
    array_push(&browser->history, visit);
}

/* Another page may have the subject again, unless the filters have just taken it away. */
static void miss_subject(Browser *browser) {
    Visit *visit = this_visit(browser);
    if (visit->owns_scope)
        visit->moved = true;
    else if (visit->page->previews)
        say(browser, "%s is not on this page.",
            brief_name(visit->scope->report->names, visit->subject.function));
}

void go_within(Browser *browser, const Row *row) {
    Visit visit = *this_visit(browser);
    visit.owns_scope = false;
    visit.moved = true;
    push_visit(browser, visit);
    browser->cursor = row - browser->rows.at;
}

void go_to(Browser *browser, Visit visit) {
    push_visit(browser, visit);
    clear_page(browser);
    fill(browser, true);
    const Row *row = row_for_subject(browser);
    refill(browser, row);
    if (!row && selected_row(browser) && visit.subject.function != NONE) miss_subject(browser);
    int height = body_height(browser);
    bool in_sight = browser->cursor + 2 < (size_t)height && visit.page != &source_page;
    scroll_to_offset(browser, in_sight ? height : height / 2);
}

static bool calls_anything(Browser *browser, Id function) {
    array_each(edge, scope_calls(this_scope(browser))) if (edge->caller == function) return true;
    return false;
}

const char *go_into(Browser *browser, Spot spot, bool dry) {
    const Report *report = this_report(browser);
    const Profile *profile = report->profile;
    if (spot.function == NONE && spot.line == NONE) return NULL;
    Id line = spot.line != NONE ? spot.line : profile->functions.at[spot.function].line;
    bool has_source = source_text(report->sources, profile->lines.at[line].file) ||
                      line_is_mine(report->selection, line) || spot.function == NONE;
    bool on_calls = this_visit(browser)->page == &calls_page;
    if (dry) return has_source ? "source" : on_calls ? "machine code" : "open";
    Visit visit =
        visit_to(browser, has_source                                            ? &source_page
                          : !on_calls && calls_anything(browser, spot.function) ? &calls_page
                                                                                : &machine_page);
    visit.subject = spot;
    go_to(browser, visit);
    return NULL;
}

void go_filtered(Browser *browser, const Filters *filters) {
    Visit visit = visit_to(browser, this_visit(browser)->page);
    visit.scope = scope_filtered(visit.scope, filters);
    visit.owns_scope = true;
    /* These pages are of their subject, whatever is selected in them. */
    if (visit.page == &calls_page || visit.page == &machine_page ||
        (visit.page == &source_page && selected_spot(browser).line == NONE))
        visit.subject = this_visit(browser)->subject;
    if (visit.scope)
        go_to(browser, visit);
    else
        say(browser, "%s", this_report(browser)->error->text);
}

static void pop_visit(Browser *browser) {
    if (this_visit(browser)->owns_scope) scope_free(this_scope(browser));
    browser->history.count--;
}

bool go_back(Browser *browser) {
    if (browser->history.count == 1) return false;
    pop_visit(browser);
    clear_page(browser);
    const Visit *visit = this_visit(browser);
    refill(browser, can_select(&visit->selected) ? &visit->selected : NULL);
    scroll_to_offset(browser, visit->offset);
    return true;
}

void browser_free(Browser *browser) {
    while (browser->history.count) pop_visit(browser);
    listings_free(&browser->listings);
    arena_free(&browser->texts);
    arena_free(&browser->scratch);
    free_each(browser->history.at, browser->trail.at, browser->rows.at, browser->machine.at,
              browser->buttons.at, browser->message);
}
