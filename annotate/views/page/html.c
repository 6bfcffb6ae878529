/* SPDX-License-Identifier: GPL-2.0-or-later */
/* --html: one offline page. It holds a scope for each choice in its selector: the report's own
 * selection, then single threads, then the other events. */
#include "analyse/cutoff.h"
#include "compare/verdict.h"
#include "report/slices.h"
#include "views/page/sections.h"
#include "views/view.h"
#include "views/web/assets.h"

#include <inttypes.h>

enum { MOST_THREADS = 16, MOST_EVENTS = 12 };

/* Sizes, against that of the first scope: of all threads together, and of all other events. */
#define THREADS_SHARE 0.4
#define EVENTS_SHARE 0.15
#define LEAST_SHARE 0.02

typedef struct {
    Id thread; /* the first with its number: --thread cannot tell processes apart */
    Cost cost;
} ThreadCost;

typedef ARRAY(ThreadCost) ThreadCosts;

typedef struct {
    const char *id, *name;
    uint64_t thread; /* 0 for all */
    double share;    /* of the size limits */
} Scope;

static void start_document(Page *page) {
    fprintf(page->report->out,
            "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
            "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
            "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
            "img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n"
            "<title>Flamegrind</title>\n<link rel=\"icon\" href=\"data:,\">\n"
            "<style>\n%s%s</style>\n"
            "<style id=\"dark\" media=\"(prefers-color-scheme: dark)\">\n%s</style>\n"
            "<body>\n%s<script id=\"profile\" type=\"application/json\">\n",
            asset_light_css, asset_page_css, asset_dark_css, asset_page_html);
    json_object(&page->json, NULL);
    json_text(&page->json, "command", report_title(page->report));
}

static void end_document(Page *page) {
    page_put_frames(page);
    page_put_files(page);
    json_end(&page->json);
    fprintf(page->report->out, "</script>\n<script type=\"module\">\n%s</script>\n</html>\n",
            asset_page_js);
    page_free(page);
}

/* Starts a scope with what its heading shows. Frees the warnings. */
static void start_scope(Page *page, const Selection *selection, Scope scope, Sentences warnings) {
    Json *json = &page->json;
    page_object(page, NULL);
    json_text(json, "id", scope.id);
    json_text(json, "name", scope.name);
    json_number(json, "thread", scope.thread);
    json_text(json, "event", selection->event->noun);
    json_flag(json, "timed", selection->event->measures == MEASURES_TIME);
    json_number(json, "total", selection->total);
    json_array(json, "caveats");
    array_each(sentence, &warnings) json_text(json, NULL, *sentence);
    json_end(json);
    sentences_free(&warnings);
}

static void put_scope(Page *page, const Report *report, Scope scope) {
    double share = scope.share < LEAST_SHARE ? LEAST_SHARE : scope.share;
    start_scope(page, report->selection, scope, report_warnings(report, WARN_OF_ALL));
    page_put_tables(page, report, share);
    page_take_flame(page, "topDown", flame_build(report, page_flame_shape(false, share)));
    page_take_flame(page, "inverted", flame_build(report, page_flame_shape(true, share)));
    json_end(&page->json);
}

/* The filters differ from the page's only by a thread or an event that the profile has. So they
 * cannot fail, and the page's names and sources serve. */
static void put_other_scope(Page *page, const Filters *filters, Scope scope) {
    Report report = *page->report;
    report.selection = selection_new(report.profile, filters, report.error);
    if (report.selection) put_scope(page, &report, scope);
    selection_free(report.selection);
}

/* The threads with a selected cost. */
static ThreadCosts thread_costs(const Selection *selection) {
    const Profile *profile = selection->profile;
    Cost *of_code = allocate(profile->codes.count, sizeof *of_code);
    for (Id stack = 0; stack < profile->stacks.count; stack++)
        if (profile->stacks.at[stack].parent == NONE)
            of_code[profile->stacks.at[stack].code] += selection->inclusive[stack];
    ThreadCosts costs = {0};
    Map by_number = {0};
    for (Id thread = 0; thread < profile->threads.count; thread++) {
        const Thread *it = &profile->threads.at[thread];
        if (!of_code[it->code] || !it->number) continue;
        Id row = map_intern(&by_number, it->number, costs.count);
        if (row >= costs.count) array_push(&costs, (ThreadCost){thread, 0});
        costs.at[row].cost += of_code[it->code];
        of_code[it->code] = 0;
    }
    map_free(&by_number);
    free(of_code);
    return costs;
}

static void put_thread_scopes(Page *page, const ThreadCosts *threads) {
    const Profile *profile = page->report->profile;
    Filters filters = page->report->options->filters;
    Cost total = page->report->selection->total;
    Cutoff cutoff = array_cutoff(threads, cost, MOST_THREADS);
    array_each(it, threads) {
        if (!cutoff_keeps(&cutoff, it->cost)) continue;
        filters.thread = profile->threads.at[it->thread].number;
        char *id = format_string("%" PRIu64, filters.thread),
             *title = thread_title(profile, it->thread);
        char *name = format_string("%s (%s)", title, percentage(it->cost, total).text);
        put_other_scope(
            page, &filters,
            (Scope){id, name, filters.thread, THREADS_SHARE * percent_of(it->cost, total) / 100});
        free_each(id, title, name);
    }
}

static void put_event_scopes(Page *page) {
    const Profile *profile = page->report->profile;
    Filters filters = page->report->options->filters;
    for (Id id = 0; id < profile->events.count && id <= MOST_EVENTS; id++) {
        const Event *event = &profile->events.at[id];
        if (event == page->report->selection->event || !event->total || !*event->name) continue;
        filters.event = event->name;
        put_other_scope(page, &filters,
                        (Scope){event->name, event->noun, 0,
                                EVENTS_SHARE / (double)(profile->events.count - 1)});
    }
}

bool view_html(const Report *report) {
    ThreadCosts threads = thread_costs(report->selection);
    Page page = page_new(report);
    start_document(&page);
    page_put_timeline(&page);
    json_take_text(&page.json, "note",
                   threads.count <= MOST_THREADS
                       ? copy_string("")
                       : format_string("The selector has the %d costliest of %s threads; "
                                       "--thread=N picks another.",
                                       MOST_THREADS, grouped(threads.count).text));
    page_array(&page, "scopes");
    const char *name = threads.count > 1 ? "all threads" : report->selection->event->noun;
    put_scope(&page, report, (Scope){"", name, 0, report->profile->timeline.present ? 0.7 : 1});
    if (threads.count > 1) put_thread_scopes(&page, &threads);
    put_event_scopes(&page);
    json_end(&page.json);
    end_document(&page);
    array_free(&threads);
    return true;
}

void compare_html(const Comparison *comparison) {
    Page page = page_new(comparison->side[AFTER]);
    start_document(&page);
    json_text(&page.json, "note", "");
    page_array(&page, "scopes");
    start_scope(&page, page.report->selection, (Scope){"", "", 0, 1},
                comparison_warnings(comparison));
    json_number(&page.json, "before", comparison->total[BEFORE]);
    page_put_change_tables(&page, comparison);
    TreeChanges tree = tree_changes(comparison);
    page_take_flame(&page, "topDown", flame_compare(comparison, &tree, page_flame_shape(false, 1)));
    page_take_flame(&page, "inverted", flame_compare(comparison, &tree, page_flame_shape(true, 1)));
    array_free(&tree);
    json_end(&page.json);
    json_end(&page.json);
    end_document(&page);
}
