/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The choice of a thread, and of an event. A choice leaves the menu, and filters the page that was
 * shown before it. */
#include "report/threads.h"
#include "views/browse/rows.h"

#include <inttypes.h>

static const char *choose(Browser *browser, Filters filters) {
    go_back(browser);
    go_filtered(browser, &filters);
    return NULL;
}

/* A row's index is a thread of the profile, or NONE for all of them. */
static void fill_threads(Browser *browser, bool everything) {
    static const Field fields[] = {{SHOW_COST, {.right = true}},
                                   {SHOW_NAME, {"thread", .least = 20}}};
    (void)everything;
    Scope *scope = this_scope(browser);
    Filters all = scope->options.filters;
    all.thread = 0;
    const Selection *selection = selection_new(scope->report->profile, &all, scope->report->error);
    if (!selection) return;
    browser->fields = FIELDS(fields);
    browser->title = "Choose a thread";
    add_row(browser, ROW_ITEM, NONE, NO_SPOT, .figures = {selection->total});
    ThreadCosts threads = thread_costs(selection);
    array_each(it, &threads) add_row(browser, ROW_ITEM, it->thread, NO_SPOT, .figures = {it->cost});
    array_free(&threads);
    selection_free(selection);
}

static uint64_t thread_number(Browser *browser, const Row *row) {
    return row->index == NONE ? 0 : this_report(browser)->profile->threads.at[row->index].number;
}

static Words thread_words(Browser *browser, const Row *row) {
    if (row->index == NONE) return (Words){.name = "all threads"};
    const Thread *thread = &this_report(browser)->profile->threads.at[row->index];
    return (Words){.name = arena_format(&browser->scratch, "thread %" PRIu64 "  %s", thread->number,
                                        thread->name)};
}

static const Row *find_thread(Browser *browser, Spot spot) {
    (void)spot;
    uint64_t chosen = this_report(browser)->selection->thread;
    array_each(row, &browser->rows) if (thread_number(browser, row) == chosen) return row;
    return NULL;
}

static const char *enter_thread(Browser *browser, const Row *row, bool dry) {
    Filters filters = this_scope(browser)->options.filters;
    filters.thread = thread_number(browser, row);
    return dry ? "choose" : choose(browser, filters);
}

const Page threads_page = {"threads", .fill = fill_threads, .words = thread_words,
                           .enter = enter_thread, .find = find_thread};

static void fill_events(Browser *browser, bool everything) {
    static const Field fields[] = {{SHOW_NAME, {"event", .least = 16}},
                                   {SHOW_TEXT, {"in the whole run", .least = 20}}};
    (void)everything;
    browser->fields = FIELDS(fields);
    browser->title = "Choose an event";
    for (Id id = 0; id < this_report(browser)->profile->events.count; id++)
        add_row(browser, .kind = ROW_ITEM, .index = id, .spot = NO_SPOT);
}

static Words event_words(Browser *browser, const Row *row) {
    const Event *event = &this_report(browser)->profile->events.at[row->index];
    return (Words){.name = event->name,
                   .text = arena_format(&browser->scratch, "%s %s", event->print(event->total).text,
                                        event->after_total)};
}

static const Row *find_chosen_event(Browser *browser, Spot spot) {
    (void)spot;
    const Report *report = this_report(browser);
    return &browser->rows.at[report->selection->event - report->profile->events.at];
}

static const char *enter_event(Browser *browser, const Row *row, bool dry) {
    Filters filters = this_scope(browser)->options.filters;
    filters.event = this_report(browser)->profile->events.at[row->index].name;
    return dry ? "choose" : choose(browser, filters);
}

const Page events_page = {"events", .fill = fill_events, .words = event_words, .enter = enter_event,
                          .find = find_chosen_event};
