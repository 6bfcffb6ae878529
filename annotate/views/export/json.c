/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The schema is in docs/json.md. */
#include "analyse/advice.h"
#include "analyse/caveats.h"
#include "analyse/functions.h"
#include "analyse/lines.h"
#include "analyse/loops.h"
#include "analyse/regions.h"
#include "util/text.h"
#include "views/views.h"

#include <inttypes.h>

enum { SCHEMA_VERSION = 1 };

typedef struct {
    const Report *report;
    FILE *out;
    const char *separator; /* before the next field */
    size_t rows;           /* in the list at hand */
} Json;

static void put_key(Json *json, const char *key) {
    fprintf(json->out, "%s\"%s\": ", json->separator, key);
    if (!*json->separator) json->separator = ", ";
}

static void put_text(Json *json, const char *key, const char *text) {
    put_key(json, key);
    text_put_json(json->out, text);
}

static void put_number(Json *json, const char *key, uint64_t number) {
    put_key(json, key);
    fprintf(json->out, "%" PRIu64, number);
}

static void put_flag(Json *json, const char *key, bool flag) {
    put_key(json, key);
    fputs(flag ? "true" : "false", json->out);
}

/* Null where the profile has no such counts. */
static void put_count(Json *json, const char *key, uint64_t count, bool known) {
    if (known)
        put_number(json, key, count);
    else
        put_text(json, key, NULL);
}

static void put_line(Json *json, Id line) {
    put_text(json, "file", line_file(json->report->profile, line)->path);
    put_number(json, "line", json->report->profile->lines.at[line].number);
}

static void begin_list(Json *json, const char *key) {
    put_key(json, key);
    fputc('[', json->out);
    json->rows = 0;
}

static void begin_row(Json *json) {
    fputs(json->rows++ ? "},\n  {" : "\n  {", json->out);
    json->separator = "";
}

static void end_list(Json *json) {
    fputs(json->rows ? "}]" : "]", json->out);
    json->separator = ",\n ";
}

static bool is_wanted(const Json *json, Cost inclusive) {
    return json->rows < report_top(json->report, SIZE_MAX) &&
           inclusive >= report_least(json->report, 0);
}

/* Returns the self cost left out. */
static Cost put_functions(Json *json) {
    const Profile *profile = json->report->profile;
    FunctionCosts rows = function_costs(profile);
    Cost rest = 0;
    begin_list(json, "functions");
    array_each(row, &rows) {
        const Function *function = &profile->functions.at[row->function];
        if (!is_wanted(json, row->inclusive)) {
            rest += row->self;
            continue;
        }
        begin_row(json);
        put_text(json, "name", function->name);
        put_line(json, function->line);
        put_text(json, "object", function_object_path(profile, row->function));
        put_number(json, "self", row->self);
        put_number(json, "own", row->own);
        put_number(json, "inclusive", row->inclusive);
        put_count(json, "calls", row->calls, !profile->sampled);
        put_flag(json, "mine", function->mine);
    }
    end_list(json);
    array_free(&rows);
    return rest;
}

/* Returns the own cost left out. */
static Cost put_lines(Json *json) {
    const Profile *profile = json->report->profile;
    LineCosts lines = line_costs(profile, LINES_WHOLE);
    Cost rest = 0;
    put_number(json, "runtime", lines.runtime);
    begin_list(json, "lines");
    array_each(row, &lines.rows) {
        if (!is_wanted(json, row->inclusive)) {
            rest += row->own;
            continue;
        }
        begin_row(json);
        put_line(json, row->line);
        put_text(json, "function", profile->functions.at[row->function].name);
        put_number(json, "own", row->own);
        put_number(json, "self", row->self);
        put_number(json, "inclusive", row->inclusive);
        put_count(json, "executions", row->executions, row->executions);
        put_flag(json, "mine", line_file(profile, row->line)->mine);
    }
    end_list(json);
    array_free(&lines.rows);
    return rest;
}

static void put_loops(Json *json) {
    const Profile *profile = json->report->profile;
    Loops loops = find_loops(profile, report_least(json->report, 0));
    begin_list(json, "loops");
    array_each(loop, &loops) {
        if (!is_wanted(json, loop->inclusive)) continue;
        begin_row(json);
        put_text(json, "function", profile->functions.at[loop->function].name);
        put_line(json, loop->line);
        put_number(json, "last_line", loop->last_line);
        put_number(json, "depth", loop->depth);
        put_number(json, "entries", loop->entries);
        put_number(json, "iterations", loop->iterations);
        put_number(json, "self", loop->self);
        put_number(json, "inclusive", loop->inclusive);
    }
    end_list(json);
    array_free(&loops);
}

static void put_regions(Json *json) {
    RegionCosts rows = region_costs(json->report->profile);
    begin_list(json, "regions");
    array_each(row, &rows) {
        begin_row(json);
        put_text(json, "name", row->region->name);
        put_number(json, "count", row->region->count);
        put_number(json, "instructions", row->region->total);
        put_number(json, "least", row->region->least);
        put_number(json, "most", row->region->most);
        put_number(json, "wall_us", row->region->wall_us);
        put_number(json, "inclusive", row->selected);
    }
    end_list(json);
    array_free(&rows);
}

static void put_run(Json *json) {
    const Profile *profile = json->report->profile;
    begin_list(json, "events");
    array_each(event, &profile->events) {
        begin_row(json);
        put_text(json, "name", event->name);
        put_text(json, "unit", event->unit);
        put_number(json, "total", event->total);
    }
    end_list(json);
    begin_list(json, "threads");
    array_each(thread, &profile->threads) {
        begin_row(json);
        put_number(json, "pid", thread->pid);
        put_number(json, "number", thread->number);
        put_text(json, "name", thread->name);
        put_number(json, "count", thread->merged);
    }
    end_list(json);
}

static void put_messages(Json *json) {
    const Report *report = json->report;
    Caveats caveats = profile_caveats(report->profile);
    Advice advice = find_advice(report->profile, report->names, report->sources);
    put_key(json, "messages");
    fputc('[', json->out);
    for (size_t i = 0; i < caveats.count + advice.count; i++) {
        fputs(i ? ",\n  " : "\n  ", json->out);
        text_put_json(json->out,
                      i < caveats.count ? caveats.text[i] : advice.at[i - caveats.count]);
    }
    fputc(']', json->out);
    advice_free(&advice);
}

int view_json(const Report *report) {
    const Profile *profile = report->profile;
    const Event *event = selected_event(profile);
    Json json = {.report = report, .out = report->out, .separator = ",\n "};
    fprintf(json.out, "{\"version\": %d", SCHEMA_VERSION);
    put_text(&json, "command", profile_command(profile));
    put_text(&json, "event", event->name);
    put_text(&json, "unit", event->unit);
    put_number(&json, "total", profile->selected.total);
    put_number(&json, "shortened", profile->selected.shortened);
    put_flag(&json, "estimated", profile->estimated);
    put_flag(&json, "sampled", profile->sampled);
    put_count(&json, "samples", selected_samples(profile), profile->sampled);
    put_messages(&json);
    put_run(&json);
    put_number(&json, "omitted_self", put_functions(&json));
    put_number(&json, "omitted_own", put_lines(&json));
    put_loops(&json);
    put_regions(&json);
    fputs("}\n", json.out);
    return 0;
}
