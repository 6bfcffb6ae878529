/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The schema is in docs/comparing.md. */
#include "util/json.h"
#include "compare/changes.h"
#include "compare/comparable.h"
#include "compare/verdict.h"
#include "views/view.h"

#include <inttypes.h>

enum { SCHEMA_VERSION = 1 };

static void put_both(Json *json, const char *key, const Cost cost[SIDES]) {
    char base_key[32];
    snprintf(base_key, sizeof base_key, "base_%s", key);
    json_number(json, key, cost[AFTER]);
    json_number(json, base_key, cost[BEFORE]);
}

static void put_change(Json *json, const Cost cost[SIDES]) {
    json_formatted(json, "change", "%s%" PRIu64, cost[AFTER] < cost[BEFORE] ? "-" : "",
                   change_size(cost));
}

static void put_function(Json *json, const Comparison *comparison, Id match, const char *key,
                         bool whole) {
    Side side = match_side(comparison, match);
    const Profile *profile = comparison->side[side]->profile;
    Id function = comparison->matches.at[match].function[side];
    json_text(json, key, profile->functions.at[function].name);
    if (!whole) return;
    json_text(json, "file", function_path(profile, function));
    json_text(json, "object", function_object_path(profile, function));
}

static void begin_list(Json *json, const char *key) {
    json_break(json, "");
    json_array(json, key);
    json_break_each(json, "");
}

static void end_list(Json *json) {
    json_break(json, "");
    json_end(json);
}

static void put_functions(Json *json, const Comparison *comparison) {
    FunctionChanges functions = function_changes(comparison);
    bool counted =
        !comparison->side[BEFORE]->profile->sampled && !comparison->side[AFTER]->profile->sampled;
    size_t top = report_top(comparison->side[AFTER], SIZE_MAX);
    begin_list(json, "functions");
    for (size_t i = 0; i < functions.count && i < top; i++) {
        const FunctionChange *function = &functions.at[i];
        json_object(json, NULL);
        put_change(json, function->self);
        put_function(json, comparison, function->match, "name", true);
        put_both(json, "self", function->self);
        put_both(json, "inclusive", function->inclusive);
        if (counted) {
            put_both(json, "calls", function->calls);
        } else {
            json_null(json, "calls");
            json_null(json, "base_calls");
        }
        json_end(json);
    }
    end_list(json);
    array_free(&functions);
}

static void put_place(Json *json, const char *file_key, const char *line_key, const Report *report,
                      Line place) {
    if (place.file == NONE) {
        json_null(json, file_key);
        json_null(json, line_key);
        return;
    }
    json_text(json, file_key, report->profile->files.at[place.file].path);
    json_number(json, line_key, place.number);
}

static void put_lines(Json *json, const Comparison *comparison) {
    LineChanges lines = line_changes(comparison);
    size_t top = report_top(comparison->side[AFTER], SIZE_MAX);
    put_both(json, "runtime", lines.runtime);
    begin_list(json, "lines");
    for (size_t i = 0; i < lines.rows.count && i < top; i++) {
        const LineChange *line = &lines.rows.at[i];
        Side side = line_side(line);
        json_object(json, NULL);
        put_change(json, line->own);
        put_place(json, "file", "line", comparison->side[side], line->place[side]);
        put_place(json, "base_file", "base_line", comparison->side[BEFORE], line->place[BEFORE]);
        json_flag(json, "gone", side == BEFORE);
        put_function(json, comparison, line->match, "function", false);
        put_both(json, "own", line->own);
        put_both(json, "inclusive", line->inclusive);
        json_end(json);
    }
    end_list(json);
    array_free(&lines.rows);
}

static void put_gate(Json *json, const Comparison *comparison) {
    double limit = comparison->side[AFTER]->options->fail_above;
    if (limit < 0) {
        json_null(json, "gate");
        return;
    }
    json_object(json, "gate");
    json_formatted(json, "limit", "%.15g", limit);
    json_flag(json, "failed", gate_verdict(comparison) != VERDICT_PASSED);
    char *reason = why_incomparable(comparison);
    if (reason) json_take_text(json, "refused", reason);
    json_end(json);
}

static void put_caveats(Json *json, const Comparison *comparison) {
    Sentences warnings = comparison_warnings(comparison);
    json_array(json, "caveats");
    array_each(sentence, &warnings) json_text(json, NULL, *sentence);
    json_end(json);
    sentences_free(&warnings);
}

void compare_json(const Comparison *comparison) {
    const Report *report = comparison->side[AFTER];
    Json json = {.out = report->out, .spaced = true};
    json_object(&json, NULL);
    json_number(&json, "version", SCHEMA_VERSION);
    put_change(&json, comparison->total);
    json_text(&json, "event", report->selection->event->name);
    json_text(&json, "unit", report->selection->event->unit);
    put_both(&json, "total", comparison->total);
    put_gate(&json, comparison);
    put_caveats(&json, comparison);
    put_lines(&json, comparison);
    put_functions(&json, comparison);
    json_end(&json);
}
