/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The schema is in docs/json.md. */
#include "util/json.h"
#include "analyse/caveats.h"
#include "analyse/functions.h"
#include "analyse/lines.h"
#include "analyse/loops.h"
#include "analyse/processes.h"
#include "analyse/regions.h"
#include "report/warnings.h"
#include "views/view.h"

enum { SCHEMA_VERSION = 1 };

/* Null where the profile has no such counts. */
static void put_count(Json *json, const char *key, uint64_t count, bool known) {
    if (known)
        json_number(json, key, count);
    else
        json_null(json, key);
}

static void put_line(Json *json, const Profile *profile, Id line) {
    json_text(json, "file", line_file(profile, line)->path);
    json_number(json, "line", profile->lines.at[line].number);
}

static void begin_list(Json *json, const char *key) {
    json_array(json, key);
    json_break_each(json, "  ");
}

/* Whether the list at hand takes a row of this cost. */
static bool is_wanted(const Json *json, const Report *report, Cost inclusive) {
    return json_count(json) < report_top(report, SIZE_MAX) && inclusive >= report_least(report, 0);
}

/* Returns the self cost left out. */
static Cost put_functions(Json *json, const Report *report) {
    const Profile *profile = report->profile;
    FunctionCosts rows = function_costs(report->selection);
    Cost rest = 0;
    begin_list(json, "functions");
    array_each(row, &rows) {
        const Function *function = &profile->functions.at[row->function];
        if (!is_wanted(json, report, row->inclusive)) {
            rest += row->self;
            continue;
        }
        json_object(json, NULL);
        json_text(json, "name", function->name);
        put_line(json, profile, function->line);
        json_text(json, "object", function_object_path(profile, row->function));
        json_number(json, "self", row->self);
        json_number(json, "own", row->own);
        json_number(json, "inclusive", row->inclusive);
        put_count(json, "calls", row->calls, !profile->sampled);
        json_flag(json, "mine", report->selection->mine[row->function]);
        json_end(json);
    }
    json_end(json);
    array_free(&rows);
    return rest;
}

/* Returns the own cost left out. */
static Cost put_lines(Json *json, const Report *report) {
    const Profile *profile = report->profile;
    LineCosts lines = line_costs(report->selection, LINES_WHOLE);
    Cost rest = 0;
    json_number(json, "runtime", lines.runtime);
    begin_list(json, "lines");
    array_each(row, &lines.rows) {
        if (!is_wanted(json, report, row->inclusive)) {
            rest += row->own;
            continue;
        }
        json_object(json, NULL);
        put_line(json, profile, row->line);
        json_text(json, "function", profile->functions.at[row->function].name);
        json_number(json, "own", row->own);
        json_number(json, "self", row->self);
        json_number(json, "inclusive", row->inclusive);
        put_count(json, "executions", row->executions, row->executions);
        json_flag(json, "mine", line_is_mine(report->selection, row->line));
        json_end(json);
    }
    json_end(json);
    array_free(&lines.rows);
    return rest;
}

static void put_loops(Json *json, const Report *report) {
    const Profile *profile = report->profile;
    Loops loops = find_loops(report->selection, report_least(report, 0));
    begin_list(json, "loops");
    array_each(loop, &loops) {
        if (!is_wanted(json, report, loop->inclusive)) continue;
        json_object(json, NULL);
        json_text(json, "function", profile->functions.at[loop->function].name);
        put_line(json, profile, loop->line);
        json_number(json, "last_line", loop->last_line);
        json_number(json, "depth", loop->depth);
        json_number(json, "entries", loop->entries);
        json_number(json, "iterations", loop->iterations);
        json_number(json, "self", loop->self);
        json_number(json, "inclusive", loop->inclusive);
        json_end(json);
    }
    json_end(json);
    array_free(&loops);
}

static void put_regions(Json *json, const Report *report) {
    RegionCosts rows = region_costs(report->selection);
    begin_list(json, "regions");
    array_each(row, &rows) {
        json_object(json, NULL);
        json_text(json, "name", row->region->name);
        json_number(json, "count", row->region->count);
        json_number(json, "instructions", row->region->total);
        json_number(json, "least", row->region->least);
        json_number(json, "most", row->region->most);
        json_number(json, "wall_us", row->region->wall_us);
        json_number(json, "inclusive", row->selected);
        json_end(json);
    }
    json_end(json);
    array_free(&rows);
}

static void put_run(Json *json, const Report *report) {
    const Profile *profile = report->profile;
    begin_list(json, "events");
    array_each(event, &profile->events) {
        json_object(json, NULL);
        json_text(json, "name", event->name);
        json_text(json, "unit", event->unit);
        json_number(json, "total", event->total);
        json_end(json);
    }
    json_end(json);
    begin_list(json, "threads");
    array_each(thread, &profile->threads) {
        json_object(json, NULL);
        json_number(json, "pid", thread->pid);
        json_number(json, "number", thread->number);
        json_text(json, "name", thread->name);
        json_number(json, "count", thread->merged);
        json_end(json);
    }
    json_end(json);
}

static void put_processes(Json *json, const Profile *profile) {
    static const char *const endings[] = {
        [ENDED_EXIT] = "exit", [ENDED_SIGNAL] = "signal", [ENDED_NOT_YET] = "running"};
    Processes processes = find_processes(profile);
    begin_list(json, "processes");
    array_each(process, &processes) {
        json_object(json, NULL);
        json_number(json, "pid", process->pid);
        json_text(json, "command", process->command);
        json_text(json, "ended", endings[process->ended]);
        put_count(json, "status", (unsigned)process->status,
                  process->ended == ENDED_EXIT || process->ended == ENDED_SIGNAL);
        json_flag(json, "whole", process->coverage == COVERED_WHOLLY);
        json_end(json);
    }
    json_end(json);
    array_free(&processes);
}

static void put_messages(Json *json, const Report *report) {
    Sentences warnings = report_warnings(report, WARN_OF_ALL);
    begin_list(json, "messages");
    array_each(sentence, &warnings) json_text(json, NULL, *sentence);
    json_end(json);
    sentences_free(&warnings);
}

bool view_json(const Report *report) {
    const Selection *selection = report->selection;
    const Profile *profile = selection->profile;
    const Event *event = selection->event;
    Json json = {.out = report->out, .spaced = true};
    json_object(&json, NULL);
    json_number(&json, "version", SCHEMA_VERSION);
    json_break_each(&json, " ");
    json_text(&json, "command", profile_command(profile));
    json_text(&json, "event", event->name);
    json_text(&json, "unit", event->unit);
    json_number(&json, "total", selection->total);
    json_number(&json, "shortened", selection->shortened);
    json_flag(&json, "estimated", profile->estimated);
    json_flag(&json, "sampled", profile->sampled);
    put_count(&json, "samples", selected_samples(selection), profile->sampled);
    put_messages(&json, report);
    put_run(&json, report);
    put_processes(&json, profile);
    json_number(&json, "omitted_self", put_functions(&json, report));
    json_number(&json, "omitted_own", put_lines(&json, report));
    put_loops(&json, report);
    put_regions(&json, report);
    json_end(&json);
    return true;
}
