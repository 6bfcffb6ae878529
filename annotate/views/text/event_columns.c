/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "views/text/event_columns.h"

#include "analyse/heap_caveats.h"
#include "util/text.h"

static void free_columns(EventColumns *columns) {
    array_each(it, &columns->events) free_each(it->title, it->costs);
    free_each(columns->events.at, columns->columns.at);
    sentences_free(&columns->caveats);
}

bool event_columns_new(EventColumns *columns, const Report *report, Breakdown by) {
    *columns = (EventColumns){.report = report, .by = by};
    add_heap_caveats(&columns->caveats, report->selection);
    columns->caveats_in_heading = columns->caveats.count;
    array_each(name, &report->options->events) {
        const Selection *selection =
            selection_of_event(report->profile, report->options->filters, *name, report->error);
        if (!selection) {
            free_columns(columns);
            return false;
        }
        const Event *event = selection->event;
        columns->has_selected |= event == report->selection->event;
        char *title = format_string("%s%s", event->is_estimate ? "est. " : "", event->name);
        array_push(&columns->events,
                   (EventColumn){event, title, selection->total, break_down(selection, by)});
        add_heap_caveats(&columns->caveats, selection);
        selection_free(selection);
    }
    return true;
}

bool event_columns_key(EventColumns *columns, const SortKey *keys, ptrdiff_t id_offset,
                       const SortKey **key) {
    const char *typed = columns->report->options->sort;
    array_each(it, &columns->events) {
        if (!typed || !event_is_called(it->event, typed)) continue;
        columns->key = (SortKey){.count = id_offset, .costs = it->costs};
        *key = &columns->key;
        return true;
    }
    if (chosen_key(columns->report, keys, key)) return true;
    free_columns(columns);
    return false;
}

Table *event_columns_table(EventColumns *columns, const Column *own, size_t count) {
    columns->columns.count = 0;
    array_push(&columns->columns, own[0]);
    array_each(it, &columns->events)
        array_push(&columns->columns, (Column){it->title, .right = true});
    for (size_t i = 1; i < count; i++) array_push(&columns->columns, own[i]);
    return table_new(columns->report, columns->columns.at, columns->columns.count);
}

void event_columns_cells(const EventColumns *columns, Table *table, Id id) {
    bool has_any = false;
    array_each(it, &columns->events) has_any |= id != NONE && it->costs[id];
    array_each(it, &columns->events) {
        Cost cost = has_any ? it->costs[id] : 0;
        table_cell(table, cost ? STYLE_PLAIN : STYLE_FAINT, "%s",
                   has_any ? it->event->print(cost).text : "");
    }
}

static void print_new_caveats(const EventColumns *columns) {
    char *const *caveats = columns->caveats.at;
    for (size_t i = columns->caveats_in_heading; i < columns->caveats.count; i++) {
        size_t first = 0;
        while (strcmp(caveats[first], caveats[i]) != 0) first++;
        if (first == i) print_wrapped(columns->report, STYLE_PLAIN, "%s", caveats[i]);
    }
}

void event_columns_finish(EventColumns *columns) {
    char *totals = NULL;
    array_each(it, &columns->events) {
        char *longer = format_string("%s%s%s %s", totals ? totals : "", totals ? "; " : "",
                                     it->event->print(it->total).text, it->event->after_total);
        free(totals);
        totals = longer;
    }
    if (totals)
        print_wrapped(columns->report, STYLE_FAINT, "The events' columns are %s costs. In all: %s.",
                      columns->by == OWN_BY_LINE ? "own" : "self", totals);
    free(totals);
    print_new_caveats(columns);
    free_columns(columns);
}
