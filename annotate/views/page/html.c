/* SPDX-License-Identifier: GPL-2.0-or-later */
/* --html: one offline page. It holds a scope for each choice in its selector: the report's own
 * selection, then single threads, then the other events. */
#include "analyse/cutoff.h"
#include "report/slices.h"
#include "util/text.h"
#include "views/page/sections.h"
#include "views/pictures.h"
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

static void start_document(const Page *page) {
    fprintf(page->out,
            "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
            "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
            "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
            "img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n"
            "<title>Flamegrind</title>\n<link rel=\"icon\" href=\"data:,\">\n"
            "<style>\n%s%s</style>\n"
            "<style id=\"dark\" media=\"(prefers-color-scheme: dark)\">\n%s</style>\n"
            "<body>\n%s<script id=\"profile\" type=\"application/json\">\n{",
            asset_light_css, asset_page_css, asset_dark_css, asset_page_html);
    page_put_field(page, "command", picture_title(page->report->profile));
}

static void end_document(Page *page) {
    fputs("\n\"frames\":", page->out);
    page_put_frames(page);
    fputs(",\n\"files\":", page->out);
    page_put_files(page);
    fprintf(page->out, "}\n</script>\n<script type=\"module\">\n%s</script>\n</html>\n",
            asset_page_js);
    page_free(page);
}

/* Ends a scope with what its heading shows. */
static void end_scope(const Page *page, const Remarks *remarks, uint64_t thread) {
    const Profile *profile = page->report->profile;
    page_put_field(page, "event", event_noun(selected_event(profile)));
    fprintf(page->out, "\"timed\":%s,\"thread\":%" PRIu64 ",\"total\":%" PRIu64 ",\"caveats\":[",
            event_is_time(selected_event(profile)) ? "true" : "false", thread,
            profile->selected.total);
    for (size_t i = 0; i < remarks->count; i++) {
        page_separate(page, i);
        text_put_json(page->out, remarks->text[i]);
    }
    fputs("]}", page->out);
}

/* Writes the selected costs. Frees `id` and `name`. */
static void put_scope(Page *page, char *id, char *name, uint64_t thread, double share) {
    if (share < LEAST_SHARE) share = LEAST_SHARE;
    fputs(*id ? ",\n{" : "\n{", page->out);
    page_take_field(page, "id", id);
    page_take_field(page, "name", name);
    page_put_tables(page, share);
    page_take_flame(page, "topDown", flame_build(page->report, page_flame_shape(false, share)));
    page_take_flame(page, "inverted", flame_build(page->report, page_flame_shape(true, share)));
    Remarks remarks = profile_remarks(page->report->profile);
    end_scope(page, &remarks, thread);
}

/* The threads with a selected cost. */
static ThreadCosts thread_costs(const Profile *profile) {
    Cost *of_code = allocate(profile->codes.count, sizeof *of_code);
    for (Id stack = 0; stack < profile->stacks.count; stack++)
        if (profile->stacks.at[stack].parent == NONE)
            of_code[profile->stacks.at[stack].code] += profile->selected.inclusive[stack];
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
    Profile *profile = page->report->profile;
    Filters filters = page->report->options->filters;
    Cost total = profile->selected.total;
    Cutoff cutoff = array_cutoff(threads, cost, MOST_THREADS);
    array_each(it, threads) {
        if (!cutoff_keeps(&cutoff, it->cost)) continue;
        filters.thread = profile->threads.at[it->thread].number;
        select_costs(profile, &filters);
        char *title = thread_title(profile, it->thread);
        put_scope(page, format_string("%" PRIu64, filters.thread),
                  format_string("%s (%s)", title, percentage(it->cost, total).text), filters.thread,
                  THREADS_SHARE * percent_of(it->cost, total) / 100);
        free(title);
    }
}

static void put_event_scopes(Page *page, Id first_event) {
    Profile *profile = page->report->profile;
    Filters filters = page->report->options->filters;
    for (Id id = 0; id < profile->events.count && id <= MOST_EVENTS; id++) {
        const Event *event = &profile->events.at[id];
        if (id == first_event || !event->total || !*event->name) continue;
        filters.event = event->name;
        select_costs(profile, &filters);
        put_scope(page, copy_string(event->name), copy_string(event_noun(event)), 0,
                  EVENTS_SHARE / (double)(profile->events.count - 1));
    }
}

int view_html(const Report *report) {
    Profile *profile = report->profile;
    Id event = profile->selected.event;
    ThreadCosts threads = thread_costs(profile);
    Page page = page_new(report);
    start_document(&page);
    page_put_timeline(&page);
    page_take_field(&page, "note",
                    threads.count <= MOST_THREADS
                        ? copy_string("")
                        : format_string("The selector has the %d costliest of %s threads; "
                                        "--thread=N picks another.",
                                        MOST_THREADS, grouped(threads.count).text));
    fputs("\"scopes\":[", page.out);
    const char *name = threads.count > 1 ? "all threads" : event_noun(selected_event(profile));
    put_scope(&page, copy_string(""), copy_string(name), 0, profile->timeline.present ? 0.7 : 1);
    if (threads.count > 1) put_thread_scopes(&page, &threads);
    put_event_scopes(&page, event);
    fputs("],", page.out);
    end_document(&page);
    array_free(&threads);
    return 0;
}

void compare_html(const Comparison *comparison) {
    Page page = page_new(comparison->side[AFTER]);
    start_document(&page);
    fprintf(page.out,
            "\"note\":\"\",\"scopes\":[{\"id\":\"\",\"name\":\"\",\"before\":%" PRIu64 ",",
            comparison->total[BEFORE]);
    page_put_change_tables(&page, comparison);
    TreeChanges tree = tree_changes(comparison);
    page_take_flame(&page, "topDown", flame_compare(comparison, &tree, page_flame_shape(false, 1)));
    page_take_flame(&page, "inverted", flame_compare(comparison, &tree, page_flame_shape(true, 1)));
    array_free(&tree);
    Remarks remarks = comparison_remarks(comparison);
    end_scope(&page, &remarks, 0);
    fputs("],", page.out);
    end_document(&page);
}
