/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The JSON's schema is in docs/comparing.md. */
#include "views/diff/benchmarks.h"

#include "util/json.h"
#include "views/diff/parts.h"
#include "views/view.h"

#include <inttypes.h>

enum { SCHEMA_VERSION = 1 };

static bool has_both(const Benchmark *row) {
    return row->has_cost[BEFORE] && row->has_cost[AFTER];
}

static const char *state_word(const Benchmarks *benchmarks, BenchmarkState state) {
    static const char *const words[BENCHMARK_STATES] = {"refused", "failed", "passed", "new",
                                                        "gone"};
    return state == BENCHMARK_COMPARED && benchmarks->options->fail_above < 0 ? "compared"
                                                                              : words[state];
}

/* JSON */

static void put_side(Json *json, const char *key, uint64_t number, bool known) {
    if (known)
        json_number(json, key, number);
    else
        json_null(json, key);
}

static void put_row(Json *json, const Benchmarks *benchmarks, const Benchmark *row) {
    const char *sign = row->cost[AFTER] < row->cost[BEFORE] ? "-" : "";
    json_object(json, NULL);
    json_text(json, "name", row->name);
    json_text(json, "status", state_word(benchmarks, row->state));
    put_side(json, "total", row->cost[AFTER], row->has_cost[AFTER]);
    put_side(json, "base_total", row->cost[BEFORE], row->has_cost[BEFORE]);
    if (has_both(row))
        json_formatted(json, "change", "%s%" PRIu64, sign, change_size(row->cost));
    else
        json_null(json, "change");
    if (has_both(row) && row->cost[BEFORE])
        json_formatted(json, "percent", "%s%.6g", sign,
                       percent_of(change_size(row->cost), row->cost[BEFORE]));
    else
        json_null(json, "percent");
    put_side(json, "count", row->count[AFTER], row->is_region && row->has_cost[AFTER]);
    put_side(json, "base_count", row->count[BEFORE], row->is_region && row->has_cost[BEFORE]);
    json_text(json, "remark", row->remark);
    json_end(json);
}

static void print_json(const Report *report, const Benchmarks *benchmarks) {
    Json json = {.out = report->out, .spaced = true};
    json_object(&json, NULL);
    json_number(&json, "version", SCHEMA_VERSION);
    json_text(&json, "event", benchmarks->event);
    json_text(&json, "unit", benchmarks->unit);
    if (report->options->fail_above < 0) {
        json_null(&json, "gate");
    } else {
        Verdict verdict = benchmarks_verdict(benchmarks);
        json_object(&json, "gate");
        json_formatted(&json, "limit", "%.15g", report->options->fail_above);
        json_flag(&json, "failed", verdict != VERDICT_PASSED);
        if (verdict == VERDICT_REFUSED)
            json_take_text(&json, "refused", benchmarks_sentence(benchmarks));
        json_end(&json);
    }
    json_array(&json, "caveats");
    array_each(sentence, &benchmarks->warnings) json_text(&json, NULL, *sentence);
    json_end(&json);
    json_break(&json, "");
    json_array(&json, "benchmarks");
    json_break_each(&json, "");
    array_each(row, &benchmarks->rows) put_row(&json, benchmarks, row);
    json_break(&json, "");
    json_end(&json);
    json_end(&json);
}

/* Text and Markdown */

static void add_row(Table *table, const Benchmarks *benchmarks, const Benchmark *row) {
    static const char *const marks[BENCHMARK_STATES] = {"REFUSED", "FAILED", "", "new", "gone"};
    bool is_fair = has_both(row) && row->state != BENCHMARK_REFUSED;
    Style style = is_fair ? change_style(row->cost) : STYLE_FAINT;
    table_cell(table, STYLE_STRONG, "%s", row->name);
    for (Side side = BEFORE; side < SIDES; side++)
        table_cell(table, STYLE_PLAIN, "%s",
                   row->has_cost[side] ? benchmarks->print(row->cost[side]).text : "");
    table_cell(table, style, "%s", is_fair ? signed_amount(benchmarks->print, row->cost).text : "");
    table_cell(table, style, "%s", is_fair ? benchmark_change(row).text : "");
    if (has_both(row) && row->count[BEFORE] != row->count[AFTER])
        table_cell(table, STYLE_WARM, "%s → %s", grouped(row->count[BEFORE]).text,
                   grouped(row->count[AFTER]).text);
    else
        table_cell(table, STYLE_PLAIN, "%s",
                   count_or_blank(row->count[row->has_cost[AFTER] ? AFTER : BEFORE]).text);
    table_cell(table, row->state < BENCHMARK_COMPARED ? STYLE_HOT : STYLE_WARM, "%s",
               marks[row->state]);
}

/* --top and --threshold leave out only rows that were compared and passed. */
static size_t print_table(const Report *report, const Benchmarks *benchmarks) {
    const Column columns[] = {{benchmarks_noun(benchmarks), .cut = CUT_MIDDLE, .least = 20},
                              {"before", .right = true},
                              {"after", .right = true},
                              {"change", .right = true, .spare = 2},
                              {"%", .right = true},
                              {"runs", .right = true, .spare = 1},
                              {"", .right = true}};
    size_t top = report_top(report, SIZE_MAX), shown = 0;
    Table *table = table_new(report, columns, COUNT_OF(columns));
    array_each(row, &benchmarks->rows) {
        double percent = percent_of(change_size(row->cost), row->cost[BEFORE]);
        if (row->state == BENCHMARK_COMPARED &&
            (shown >= top || percent < report->options->threshold))
            continue;
        add_row(table, benchmarks, row);
        shown++;
    }
    table_print(table);
    return shown;
}

static void print_remarks(const Report *report, const Benchmarks *benchmarks) {
    const char *last = "";
    array_each(row, &benchmarks->rows) {
        if (!row->remark || !benchmarks->of_directories) continue;
        if (row->is_region && strcmp(row->remark, last) == 0) continue;
        print_paragraph(report, STYLE_PLAIN, "%s%s %s%s", row->name,
                        row->state == BENCHMARK_FAILED ? " grew most at" : ":", row->remark,
                        ends_with(row->remark, ".") ? "" : ".");
        last = row->remark;
    }
}

static void print_text(const Report *report, const Benchmarks *benchmarks, const char *title) {
    const char *noun = benchmarks_noun(benchmarks);
    print_paragraph(report, STYLE_STRONG, "%s: %s by %s", title,
                    benchmarks->event ? benchmarks->event : "costs", noun);
    char *verdict = benchmarks_sentence(benchmarks);
    if (verdict)
        print_paragraph(report, benchmarks_verdict(benchmarks) ? STYLE_HOT : STYLE_GOOD, "%s",
                        verdict);
    free(verdict);
    if (!report->options->markdown) fputc('\n', report->out);
    size_t shown = benchmarks->rows.count ? print_table(report, benchmarks) : 0;
    if (!benchmarks->rows.count)
        print_paragraph(report, STYLE_PLAIN,
                        "No region ran. Name one with FLAMEGRIND_BEGIN(\"name\") and "
                        "FLAMEGRIND_END(\"name\"), from <valgrind/flamegrind.h>.");
    if (shown < benchmarks->rows.count)
        print_paragraph(report, STYLE_FAINT, "Left out: %s.",
                        counted(benchmarks->rows.count - shown, noun).text);
    print_remarks(report, benchmarks);
    array_each(sentence, &benchmarks->warnings)
        print_paragraph(report, STYLE_WARM, "%s", *sentence);
}

void print_benchmarks(const Report *report, const Benchmarks *benchmarks, const char *title) {
    if (report->options->json)
        print_json(report, benchmarks);
    else
        print_text(report, benchmarks, title);
}

void compare_regions(const Comparison *comparison) {
    Benchmarks benchmarks = benchmarks_of_regions(comparison);
    char *title = format_string("%s → %s", comparison->side[BEFORE]->profile->inputs.at[0].path,
                                comparison->side[AFTER]->profile->inputs.at[0].path);
    print_benchmarks(comparison->side[AFTER], &benchmarks, title);
    free(title);
    benchmarks_free(&benchmarks);
}
