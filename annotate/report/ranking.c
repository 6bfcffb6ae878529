/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "report/ranking.h"

#include "analyse/calls.h"
#include "analyse/functions.h"
#include "analyse/lines.h"
#include "analyse/own_callers.h"
#include "analyse/regions.h"
#include "analyse/totals.h"
#include "report/loop_rows.h"

#include <string.h>
#include <strings.h>

static int name_order(const Report *report, Id a, Id b) {
    if (a == NONE || b == NONE) return ORDER(a, b);
    return strcmp(short_name(report->names, a), short_name(report->names, b));
}

static int brief_order(const Report *report, Id a, Id b) {
    if (a == NONE || b == NONE) return ORDER(a, b);
    return strcmp(brief_name(report->names, a), brief_name(report->names, b));
}

static int place_order(const Report *report, Id a, Id b) {
    if (a == NONE || b == NONE) return ORDER(a, b);
    Line left = report->profile->lines.at[a], right = report->profile->lines.at[b];
    int order = strcmp(short_path(report->names, left.file), short_path(report->names, right.file));
    return order ? order : ORDER(left.number, right.number);
}

static int definition_order(const Report *report, Id a, Id b) {
    const Function *functions = report->profile->functions.at;
    return place_order(report, functions[a].line, functions[b].line);
}

static int text_order(const Report *report, const char *a, const char *b) {
    (void)report;
    return strcmp(a, b);
}

/* Defines an order of rows by one of their fields. */
#define ROW_ORDER(name, Row, field, compare)                                                       \
    static int name(const Report *report, const void *a, const void *b) {                          \
        return compare(report, ((const Row *)a)->field, ((const Row *)b)->field);                  \
    }

/* clang-format off */
ROW_ORDER(line_place, LineCost, line, place_order)
ROW_ORDER(line_function, LineCost, function, brief_order)
ROW_ORDER(function_name, FunctionCost, function, name_order)
ROW_ORDER(function_definition, FunctionCost, function, definition_order)
ROW_ORDER(loop_function, Loop, function, brief_order)
ROW_ORDER(region_name, RegionCost, region->name, text_order)
ROW_ORDER(total_name, Total, name, text_order)
ROW_ORDER(edge_caller, CallEdge, caller, name_order)
ROW_ORDER(edge_callee, CallEdge, callee, name_order)
ROW_ORDER(edge_place, CallEdge, line, place_order)
ROW_ORDER(own_caller_name, OwnCaller, function, name_order)
ROW_ORDER(own_caller_place, OwnCaller, line, place_order)

#define REGION_FIGURE(name, figure)                                                                \
    static double name(const Report *report, const void *row) {                                    \
        const Region *region = ((const RegionCost *)row)->region;                                  \
        (void)report;                                                                              \
        return (double)(figure);                                                                   \
    }

REGION_FIGURE(region_count, region->count)
REGION_FIGURE(region_total, region->total)
REGION_FIGURE(region_mean, region->count ? (double)region->total / (double)region->count : 0)
REGION_FIGURE(region_least, region->least)
REGION_FIGURE(region_most, region->most)
REGION_FIGURE(region_wall, region->wall_us)
/* clang-format on */

static double loop_each(const Report *report, const void *row) {
    return loop_row(report, row).each;
}

static int loop_line(const Report *report, const void *a, const void *b) {
    return place_order(report, loop_row(report, a).line, loop_row(report, b).line);
}

#define COUNT(called, Row, field)                                                                  \
    { .names = (called), .count = offsetof(Row, field) }
#define FIGURE(called, function)                                                                   \
    { .names = (called), .figure = (function) }
#define TEXT(called, function)                                                                     \
    { .names = (called), .order = (function) }
#define INCLUSIVE "incl inclusive incl. "

/* The first key of each is also called by the event's name, which is its column's title. */
/* clang-format off */
const SortKey line_keys[] = {
    COUNT("own ", LineCost, own),
    COUNT("self ", LineCost, self),
    COUNT(INCLUSIVE, LineCost, inclusive),
    COUNT("runs executions ", LineCost, executions),
    TEXT("line file source ", line_place),
    TEXT("function name ", line_function),
    {0}};
const SortKey function_keys[] = {
    COUNT("self ", FunctionCost, self),
    COUNT(INCLUSIVE, FunctionCost, inclusive),
    COUNT("own ", FunctionCost, own),
    COUNT("calls ", FunctionCost, calls),
    TEXT("function name ", function_name),
    TEXT("file line defined ", function_definition),
    {0}};
const SortKey loop_keys[] = {
    COUNT(INCLUSIVE, Loop, inclusive),
    COUNT("self ", Loop, self),
    COUNT("entries ", Loop, entries),
    COUNT("iterations ", Loop, iterations),
    FIGURE("each ", loop_each),
    TEXT("loop line file source ", loop_line),
    TEXT("function name ", loop_function),
    {0}};
const SortKey region_keys[] = {
    FIGURE("total ", region_total),
    COUNT("share ", RegionCost, selected),
    FIGURE("count ", region_count),
    FIGURE("mean ", region_mean),
    FIGURE("least ", region_least),
    FIGURE("most ", region_most),
    FIGURE("wall ", region_wall),
    TEXT("region name ", region_name),
    {0}};
const SortKey total_keys[] = {
    COUNT("self share ", Total, self),
    COUNT(INCLUSIVE, Total, inclusive),
    COUNT("own ", Total, own),
    COUNT("pid ", Total, pid),
    TEXT("name process object crate file ", total_name),
    {0}};
const SortKey caller_keys[] = {
    COUNT("share " INCLUSIVE, CallEdge, cost),
    COUNT("calls ", CallEdge, calls),
    TEXT("function name ", edge_caller),
    TEXT("at line file source ", edge_place),
    {0}};
const SortKey callee_keys[] = {
    COUNT("share " INCLUSIVE, CallEdge, cost),
    COUNT("calls ", CallEdge, calls),
    TEXT("function name ", edge_callee),
    TEXT("at line file source ", edge_place),
    {0}};
const SortKey own_caller_keys[] = {
    COUNT("share " INCLUSIVE, OwnCaller, cost),
    COUNT("calls ", OwnCaller, calls),
    TEXT("function name ", own_caller_name),
    TEXT("at line file source ", own_caller_place),
    {0}};
/* clang-format on */

static bool is_called(const SortKey *key, const char *typed) {
    size_t length = strlen(typed);
    for (const char *name = key->names; *name; name = strchr(name, ' ') + 1)
        if (strcspn(name, " ") == length && strncasecmp(name, typed, length) == 0) return true;
    return false;
}

bool chosen_key(const Report *report, const SortKey *keys, const SortKey **key) {
    const char *typed = report->options->sort;
    const Event *event = report->selection->event;
    *key = typed ? keys : NULL;
    if (!typed || event_is_called(event, typed) || strcasecmp(event->title, typed) == 0)
        return true;
    char known[200] = "";
    for (; (*key)->names; ++*key) {
        if (is_called(*key, typed)) return true;
        size_t used = strlen(known);
        snprintf(known + used, sizeof known - used, "%s%.*s", used ? ", " : "",
                 (int)strcspn((*key)->names, " "), (*key)->names);
    }
    return refuse(report->error, "--sort: this table has no column \"%s\"; it has %s", typed,
                  known);
}

typedef struct {
    const Report *report;
    const SortKey *key;
    const char *rows;
    size_t size;
} Ranking;

static uint64_t count_in(const SortKey *key, const char *row) {
    return key->costs ? key->costs[*(const Id *)(row + key->count)]
                      : *(const uint64_t *)(row + key->count);
}

static int by_key(const void *a, const void *b, void *data) {
    const Ranking *ranking = data;
    const SortKey *key = ranking->key;
    Id first = *(const Id *)a, second = *(const Id *)b;
    const char *left = ranking->rows + first * ranking->size,
               *right = ranking->rows + second * ranking->size;
    int order = key->order ? key->order(ranking->report, left, right)
                : key->figure
                    ? ORDER(key->figure(ranking->report, right), key->figure(ranking->report, left))
                    : ORDER(count_in(key, right), count_in(key, left));
    return order ? order : ORDER(first, second);
}

Id *ranked_order(const Report *report, const SortKey *key, const void *rows, size_t count,
                 size_t size) {
    Id *order = allocate_ids(count);
    for (Id id = 0; id < count; id++) order[id] = id;
    if (key) qsort_r(order, count, sizeof *order, by_key, &(Ranking){report, key, rows, size});
    return order;
}

void rank_rows(const Report *report, const SortKey *key, void *rows, size_t count, size_t size) {
    if (!key || !count) return;
    Id *order = ranked_order(report, key, rows, count, size);
    char *before = memcpy(allocate(count, size), rows, count * size);
    for (size_t i = 0; i < count; i++)
        memcpy((char *)rows + i * size, before + order[i] * size, size);
    free_each(order, before);
}
