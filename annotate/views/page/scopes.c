/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A scope is one event on one thread or on all: the two selectors choose it. Every pair that has a
 * cost gets a scope. They share fixed allowances, a thread by its part of the event, so more
 * threads and events make each scope coarser and the page hardly larger. */
#include "analyse/cutoff.h"
#include "compare/verdict.h"
#include "report/slices.h"
#include "views/page/sections.h"

#include <inttypes.h>
#include <sys/param.h>

enum { MOST_THREADS = 16, MOST_EVENTS = 32 };

/* Allowances, against that of the first scope: of all other events together; of an event's single
 * threads together, against that of the event; and the least of any scope. */
#define EVENTS_SHARE 0.8
#define THREADS_SHARE 0.5
#define LEAST_SHARE 0.002

/* Each scope takes passes over every stack. Past this many stacks in all, the other events get no
 * scopes for single threads. */
enum { MOST_STACKS_FOR_PAIRS = 20000000 };

typedef struct {
    const Event *event;
    Filters filters;
    Cost total;
    Cost *of_thread; /* per chooser's thread */
    double share;
} EventChoice;

typedef struct {
    Id thread;       /* the first with its number: --thread cannot tell processes apart */
    bool is_shared;  /* other processes have one with that number */
    uint64_t weight; /* its greatest part of any event, in billionths */
    bool is_offered;
} ThreadChoice;

typedef struct {
    Page *page;
    ARRAY(EventChoice) events; /* the report's own is first */
    ARRAY(ThreadChoice) threads;
    Id *thread_of_code; /* NONE unless the code is a thread's root */
    size_t busy_threads;
} Choices;

static void list_threads(Choices *choices) {
    const Profile *profile = choices->page->report->profile;
    Map by_number = {0};
    choices->thread_of_code = allocate_ids(profile->codes.count);
    array_reserve(&choices->threads, 1);
    for (Id id = 0; id < profile->threads.count; id++) {
        const Thread *thread = &profile->threads.at[id];
        if (!thread->number) continue;
        Id row = map_intern(&by_number, thread->number, choices->threads.count);
        if (row == choices->threads.count)
            array_push(&choices->threads, (ThreadChoice){.thread = id});
        choices->threads.at[row].is_shared = choices->threads.at[row].thread != id;
        choices->thread_of_code[thread->code] = row;
    }
    map_free(&by_number);
}

static void add_event(Choices *choices, const Selection *selection, Filters filters) {
    const Profile *profile = selection->profile;
    Cost *costs = allocate(choices->threads.count, sizeof *costs);
    for (Id id = 0; id < profile->stacks.count; id++) {
        Id thread = choices->thread_of_code[profile->stacks.at[id].code];
        if (profile->stacks.at[id].parent == NONE && thread != NONE)
            costs[thread] += selection->inclusive[id];
    }
    for (Id id = 0; id < choices->threads.count; id++) {
        uint64_t part =
            costs[id] ? 1 + (uint64_t)(percent_of(costs[id], selection->total) * 1e7) : 0;
        choices->threads.at[id].weight = MAX(choices->threads.at[id].weight, part);
    }
    array_push(&choices->events,
               (EventChoice){selection->event, filters, selection->total, costs, 1});
}

static void list_events(Choices *choices) {
    const Report *report = choices->page->report;
    Filters filters = report->options->filters;
    add_event(choices, report->selection, filters);
    array_each(event, &report->profile->events) {
        if (event == report->selection->event || !event->total || !*event->name) continue;
        if (choices->events.count == MOST_EVENTS) break;
        filters.event = event->name;
        const Selection *selection = selection_new(report->profile, &filters, report->error);
        if (selection && selection->event == event) add_event(choices, selection, filters);
        selection_free(selection);
    }
    double whole = report->profile->timeline.present ? 0.7 : 1;
    choices->events.at[0].share = whole;
    for (size_t i = 1; i < choices->events.count; i++)
        choices->events.at[i].share = whole * EVENTS_SHARE / (double)(choices->events.count - 1);
}

static void offer_threads(Choices *choices) {
    array_each(it, &choices->threads) choices->busy_threads += it->weight > 0;
    if (choices->busy_threads < 2) return;
    Cutoff cutoff = array_cutoff(&choices->threads, weight, MOST_THREADS);
    array_each(it, &choices->threads) it->is_offered =
        cutoff_keeps(&cutoff, it->weight) && it->weight;
}

static void put_event(Json *json, const Event *event) {
    json_object(json, NULL);
    json_text(json, "name", event->name);
    json_text(json, "noun", event->noun);
    json_end(json);
}

static char *choice_title(const Profile *profile, const ThreadChoice *choice) {
    if (!choice->is_shared) return thread_title(profile, choice->thread);
    return format_string("thread %" PRIu64 " of every process",
                         profile->threads.at[choice->thread].number);
}

static void put_choices(const Choices *choices) {
    Page *page = choices->page;
    const Profile *profile = page->report->profile;
    Json *json = &page->json;
    page_array(page, "events");
    array_each(it, &choices->events) put_event(json, it->event);
    json_end(json);
    page_array(page, "threads");
    array_each(it, &choices->threads) {
        if (!it->is_offered) continue;
        json_object(json, NULL);
        json_number(json, "number", profile->threads.at[it->thread].number);
        json_take_text(json, "name", choice_title(profile, it));
        json_array(json, "totals");
        array_each(event, &choices->events)
            json_number(json, NULL, event->of_thread[it - choices->threads.at]);
        json_end(json);
        json_end(json);
    }
    json_end(json);
    json_take_text(json, "note",
                   choices->busy_threads <= MOST_THREADS
                       ? copy_string("")
                       : format_string("The selector has the %d costliest of %s threads; "
                                       "--thread=N picks another.",
                                       MOST_THREADS, grouped(choices->busy_threads).text));
}

/* Starts a scope with what its heading shows. Frees the warnings. */
static void start_scope(Page *page, const Selection *selection, uint64_t thread,
                        Sentences warnings) {
    Json *json = &page->json;
    page_object(page, NULL);
    json_text(json, "eventName", selection->event->name);
    json_number(json, "thread", thread);
    json_text(json, "event", selection->event->noun);
    json_flag(json, "timed", selection->event->measures == MEASURES_TIME);
    json_number(json, "total", selection->total);
    json_array(json, "caveats");
    array_each(sentence, &warnings) json_text(json, NULL, *sentence);
    json_end(json);
    sentences_free(&warnings);
}

static void put_scope(Page *page, const Report *report, uint64_t thread, double share) {
    share = MAX(share, LEAST_SHARE);
    start_scope(page, report->selection, thread, report_warnings(report, WARN_OF_ALL));
    page_put_tables(page, report, share);
    page_take_flame(page, "topDown", flame_build(report, page_flame_shape(false, share)));
    page_take_flame(page, "inverted", flame_build(report, page_flame_shape(true, share)));
    json_end(&page->json);
}

/* The filters differ from the page's only by a thread or an event that the profile has. So they
 * cannot fail, and the page's names and sources serve. */
static void put_other_scope(Page *page, Filters filters, uint64_t thread, double share) {
    Report report = *page->report;
    if (thread) filters.thread = thread;
    report.selection = selection_new(report.profile, &filters, report.error);
    if (report.selection) put_scope(page, &report, thread, share);
    selection_free(report.selection);
}

/* Returns how many it wrote. */
static size_t put_thread_scopes(const Choices *choices, const EventChoice *event) {
    const Profile *profile = choices->page->report->profile;
    size_t written = 0;
    array_each(it, &choices->threads) {
        Cost cost = event->of_thread[it - choices->threads.at];
        if (!it->is_offered || !cost) continue;
        put_other_scope(choices->page, event->filters, profile->threads.at[it->thread].number,
                        event->share * THREADS_SHARE * percent_of(cost, event->total) / 100);
        written++;
    }
    return written;
}

void page_put_scopes(Page *page) {
    Choices choices = {.page = page};
    list_threads(&choices);
    list_events(&choices);
    offer_threads(&choices);
    put_choices(&choices);
    page_array(page, "scopes");
    size_t pairs = 0;
    array_each(event, &choices.events) {
        if (event == choices.events.at)
            put_scope(page, page->report, 0, event->share);
        else
            put_other_scope(page, event->filters, 0, event->share);
        if (pairs * page->report->profile->stacks.count <= MOST_STACKS_FOR_PAIRS)
            pairs += put_thread_scopes(&choices, event);
        free(event->of_thread);
    }
    json_end(&page->json);
    free_each(choices.events.at, choices.threads.at, choices.thread_of_code);
}

void page_put_compared_scope(Page *page, const Comparison *comparison) {
    Choices choices = {.page = page};
    array_push(&choices.events, (EventChoice){.event = page->report->selection->event});
    put_choices(&choices);
    array_free(&choices.events);
    page_array(page, "scopes");
    start_scope(page, page->report->selection, 0, comparison_warnings(comparison));
    json_number(&page->json, "before", comparison->total[BEFORE]);
    page_put_change_tables(page, comparison);
    TreeChanges tree = tree_changes(comparison);
    page_take_flame(page, "topDown", flame_compare(comparison, &tree, page_flame_shape(false, 1)));
    page_take_flame(page, "inverted", flame_compare(comparison, &tree, page_flame_shape(true, 1)));
    array_free(&tree);
    json_end(&page->json);
    json_end(&page->json);
}
