/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The schema is in docs/comparing.md. */
#include "compare/changes.h"
#include "compare/verdict.h"
#include "util/text.h"
#include "views/diff/diff_views.h"

#include <inttypes.h>

static void put_text(FILE *out, const char *name, const char *text) {
    fprintf(out, ", \"%s\": ", name);
    text_put_json(out, text);
}

static void put_both(FILE *out, const char *name, const Cost cost[SIDES]) {
    fprintf(out, ", \"%s\": %" PRIu64 ", \"base_%s\": %" PRIu64, name, cost[AFTER], name,
            cost[BEFORE]);
}

static void put_change(FILE *out, const Cost cost[SIDES]) {
    fprintf(out, "\"change\": %s%" PRIu64, cost[AFTER] < cost[BEFORE] ? "-" : "",
            change_size(cost));
}

static void put_routine(FILE *out, const Comparison *comparison, Id routine, const char *field,
                        bool whole) {
    Side side = routine_side(comparison, routine);
    const Profile *profile = comparison->side[side]->profile;
    Id function = comparison->routines.at[routine].function[side];
    put_text(out, field, profile->functions.at[function].name);
    if (!whole) return;
    put_text(out, "file", function_path(profile, function));
    put_text(out, "object", function_object_path(profile, function));
}

static void put_functions(FILE *out, const Comparison *comparison) {
    FunctionChanges functions = function_changes(comparison);
    bool counted =
        !comparison->side[BEFORE]->profile->sampled && !comparison->side[AFTER]->profile->sampled;
    size_t top = report_top(comparison->side[AFTER], SIZE_MAX);
    fputs(",\n\"functions\": [", out);
    for (size_t i = 0; i < functions.count && i < top; i++) {
        const FunctionChange *function = &functions.at[i];
        fputs(i ? ",\n{" : "\n{", out);
        put_change(out, function->self);
        put_routine(out, comparison, function->routine, "name", true);
        put_both(out, "self", function->self);
        put_both(out, "inclusive", function->inclusive);
        if (counted)
            put_both(out, "calls", function->calls);
        else
            fputs(", \"calls\": null, \"base_calls\": null", out);
        fputc('}', out);
    }
    fputs("\n]", out);
    array_free(&functions);
}

static void put_place(FILE *out, const char *prefix, const Profile *profile, Line place) {
    if (place.file == NONE) {
        fprintf(out, ", \"%sfile\": null, \"%sline\": null", prefix, prefix);
        return;
    }
    fprintf(out, ", \"%sfile\": ", prefix);
    text_put_json(out, profile->files.at[place.file].path);
    fprintf(out, ", \"%sline\": %" PRIu32, prefix, place.number);
}

static void put_lines(FILE *out, const Comparison *comparison) {
    LineChanges lines = line_changes(comparison);
    size_t top = report_top(comparison->side[AFTER], SIZE_MAX);
    put_both(out, "runtime", lines.runtime);
    fputs(",\n\"lines\": [", out);
    for (size_t i = 0; i < lines.rows.count && i < top; i++) {
        const LineChange *line = &lines.rows.at[i];
        Side side = line_side(line);
        fputs(i ? ",\n{" : "\n{", out);
        put_change(out, line->own);
        put_place(out, "", comparison->side[side]->profile, line->place[side]);
        put_place(out, "base_", comparison->side[BEFORE]->profile, line->place[BEFORE]);
        fprintf(out, ", \"gone\": %s", side == BEFORE ? "true" : "false");
        put_routine(out, comparison, line->routine, "function", false);
        put_both(out, "own", line->own);
        put_both(out, "inclusive", line->inclusive);
        fputc('}', out);
    }
    fputs("\n]", out);
    array_free(&lines.rows);
}

static void put_caveats(FILE *out, const Comparison *comparison) {
    Arena arena = {0};
    Strings caveats = comparison_caveats(comparison, &arena);
    fputs(", \"caveats\": [", out);
    array_each(caveat, &caveats) {
        if (caveat != caveats.at) fputs(", ", out);
        text_put_json(out, *caveat);
    }
    fputc(']', out);
    array_free(&caveats);
    arena_free(&arena);
}

void compare_json(const Comparison *comparison) {
    const Report *report = comparison->side[AFTER];
    FILE *out = report->out;
    fputs("{\"version\": 1, ", out);
    put_change(out, comparison->total);
    put_text(out, "event", selected_event(report->profile)->name);
    put_text(out, "unit", selected_event(report->profile)->unit);
    put_both(out, "total", comparison->total);
    if (report->options->fail_above >= 0)
        fprintf(out, ", \"gate\": {\"limit\": %.15g, \"failed\": %s}", report->options->fail_above,
                limit_passed(comparison) ? "true" : "false");
    else
        fputs(", \"gate\": null", out);
    put_caveats(out, comparison);
    put_lines(out, comparison);
    put_functions(out, comparison);
    fputs("}\n", out);
}
