/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "compare/benchmarks.h"

#include "analyse/regions.h"
#include "compare/collection.h"
#include "compare/comparable.h"
#include "compare/sides.h"
#include "report/load.h"
#include "report/warnings.h"
#include "util/text.h"

#include <unistd.h>

enum { MOST_NAMED = 5 };

/* Rows */

static void add_refusal(Benchmarks *benchmarks, const char *name, const char *reason) {
    array_push(&benchmarks->rows, (Benchmark){.name = copy_string(name),
                                              .state = BENCHMARK_REFUSED,
                                              .remark = copy_string(reason)});
}

static void judge(Benchmark *row, double limit) {
    if (!row->has_cost[BEFORE] || !row->has_cost[AFTER])
        row->state = row->has_cost[AFTER] ? BENCHMARK_NEW : BENCHMARK_GONE;
    else
        row->state = grew_above(row->cost, limit) ? BENCHMARK_FAILED : BENCHMARK_COMPARED;
}

/* The region's own count is exact even where stacks were shortened. */
static Cost region_cost(const Selection *selection, const RegionCost *row) {
    bool is_plain = !selection->filtered && selection->event->measures == MEASURES_INSTRUCTIONS;
    return is_plain && row->region->total > row->selected ? row->region->total : row->selected;
}

/* A side may be NULL. `run` is NULL where there is only one. */
static void add_regions(Benchmarks *benchmarks, const char *run, const Report *const sides[SIDES]) {
    size_t first = benchmarks->rows.count;
    StringTable names = {0};
    array_reserve(&benchmarks->rows, 1);
    for (Side side = BEFORE; side < SIDES; side++) {
        RegionCosts regions = sides[side] ? region_costs(sides[side]->selection) : (RegionCosts){0};
        array_each(region, &regions) {
            const char *name = *region->region->name ? region->region->name : "\"\"";
            size_t index = first + string_intern(&names, name, strlen(name));
            if (index == benchmarks->rows.count)
                array_push(&benchmarks->rows,
                           (Benchmark){.name = run ? format_string("%s: %s", run, name)
                                                   : copy_string(name),
                                       .is_region = true});
            Benchmark *row = &benchmarks->rows.at[index];
            row->has_cost[side] = true;
            row->cost[side] += region_cost(sides[side]->selection, region);
            row->count[side] += region->region->count;
        }
        array_free(&regions);
    }
    for (size_t i = first; i < benchmarks->rows.count; i++)
        judge(&benchmarks->rows.at[i], benchmarks->options->fail_above);
    string_table_free(&names);
}

static void add_whole_run(Benchmarks *benchmarks, const char *run,
                          const Report *const sides[SIDES]) {
    Benchmark row = {.name = copy_string(run)};
    for (Side side = BEFORE; side < SIDES; side++) {
        row.has_cost[side] = sides[side];
        if (sides[side]) row.cost[side] = sides[side]->selection->total;
    }
    judge(&row, benchmarks->options->fail_above);
    array_push(&benchmarks->rows, row);
}

static bool lacks_regions(const Report *side) {
    return side && !side->profile->regions.count;
}

/* A run that has regions on one side only would go ungated without a row of its own. */
static void add_rows(Benchmarks *benchmarks, const char *run, const Report *const sides[SIDES]) {
    if (!benchmarks->event) {
        const Event *event = sides[sides[AFTER] ? AFTER : BEFORE]->selection->event;
        benchmarks->event = copy_string(event->name);
        benchmarks->unit = copy_string(event->unit);
        benchmarks->print = event->print;
    }
    size_t first = benchmarks->rows.count;
    if (benchmarks->by_region) add_regions(benchmarks, run, sides);
    if (run && (first == benchmarks->rows.count || lacks_regions(sides[BEFORE]) ||
                lacks_regions(sides[AFTER])))
        add_whole_run(benchmarks, run, sides);
}

/* Takes over the sentences. */
static void add_warnings(Benchmarks *benchmarks, const char *run, Sentences warnings) {
    array_each(text, &warnings)
        add_sentence(&benchmarks->warnings, "%s%s%s", run ? run : "", run ? ": " : "", *text);
    sentences_free(&warnings);
}

static void add_comparison(Benchmarks *benchmarks, const char *run, const Comparison *comparison) {
    size_t first = benchmarks->rows.count;
    char *reason = benchmarks->options->fail_above >= 0 ? why_incomparable(comparison) : NULL;
    add_rows(benchmarks, run, comparison->side);
    add_warnings(benchmarks, run, comparison_warnings(comparison));
    for (size_t i = first; i < benchmarks->rows.count; i++) {
        Benchmark *row = &benchmarks->rows.at[i];
        if (reason) {
            row->state = BENCHMARK_REFUSED;
            row->remark = copy_string(reason);
        } else if (row->state == BENCHMARK_FAILED && !row->is_region) {
            row->remark = what_grew(comparison);
        }
    }
    free(reason);
}

static double growth(const Benchmark *row) {
    if (!row->has_cost[BEFORE] || !row->has_cost[AFTER]) return 0;
    double before = row->cost[BEFORE] ? (double)row->cost[BEFORE] : 1;
    return ((double)row->cost[AFTER] - (double)row->cost[BEFORE]) / before;
}

static int worst_first(const void *a, const void *b, void *unused) {
    (void)unused;
    const Benchmark *left = a, *right = b;
    int order = ORDER(left->state, right->state);
    if (!order) order = ORDER(growth(right), growth(left));
    return order ? order : strverscmp(left->name, right->name);
}

Benchmarks benchmarks_of_regions(const Comparison *comparison) {
    Benchmarks benchmarks = {.options = comparison->side[AFTER]->options, .by_region = true};
    add_comparison(&benchmarks, NULL, comparison);
    array_sort(&benchmarks.rows, worst_first, NULL);
    return benchmarks;
}

/* Directories */

static const Profile *load_run(const Report *model, const char *path) {
    return load_profiles(&(Strings){&path, 1, 1}, model->options, model->error);
}

/* What a lone run lacks cannot matter to the gate, so only its reading may fail. */
static bool add_lone_run(Benchmarks *benchmarks, const Report *model, const char *name,
                         const char *path, Side side) {
    const Profile *profile = load_run(model, path);
    if (!profile) return false;
    Filters filters = model->options->filters;
    filters.hide = (Strings){0};
    Report *report = report_like(model, profile, &filters);
    const Report *sides[SIDES] = {0};
    sides[side] = report;
    if (report) {
        add_rows(benchmarks, name, sides);
        add_warnings(benchmarks, name, report_warnings(report, WARN_OF_ALL));
    } else {
        array_push(&benchmarks->rows,
                   (Benchmark){.name = copy_string(name),
                               .state = side == AFTER ? BENCHMARK_NEW : BENCHMARK_GONE});
    }
    report_free(report);
    profile_free(profile);
    return true;
}

static bool add_pair(Benchmarks *benchmarks, const Report *model, const char *name,
                     const char *const paths[SIDES]) {
    const Profile *base = load_run(model, paths[BEFORE]),
                  *profile = base ? load_run(model, paths[AFTER]) : NULL;
    Report *report =
        profile ? report_like(model, profile, &(Filters){.event = model->options->filters.event})
                : NULL;
    Sides *sides = report ? sides_new(base, report) : NULL;
    bool compared = sides;
    if (sides) {
        add_comparison(benchmarks, name, &sides->comparison);
        sides_free(sides);
    }
    report_free(report);
    if (profile) profile_free(profile);
    if (base) profile_free(base);
    return compared;
}

/* A file of the same name that was not taken for a profile is a damaged one, not a missing one. */
static void add_run(Benchmarks *benchmarks, const Report *model,
                    const char *const directories[SIDES], const CollectedRun runs[SIDES],
                    bool new_are_all_known) {
    Side side = runs[AFTER].path ? AFTER : BEFORE;
    const char *name = runs[side].name, *paths[SIDES] = {runs[BEFORE].path, runs[AFTER].path};
    char *namesake = format_string("%s/%s", directories[!side], name);
    if (!paths[!side] && (side == AFTER || !new_are_all_known) && access(namesake, F_OK) == 0)
        paths[!side] = namesake;
    bool added = paths[!side] ? add_pair(benchmarks, model, name, paths)
                              : add_lone_run(benchmarks, model, name, paths[side], side);
    if (!added) add_refusal(benchmarks, name, model->error->text);
    free(namesake);
}

bool benchmarks_of_directories(const Report *model, const char *const directories[SIDES],
                               const Strings *recorded, bool by_region, Benchmarks *benchmarks) {
    *benchmarks =
        (Benchmarks){.options = model->options, .by_region = by_region, .of_directories = true};
    Collection old = {0}, new = {0};
    bool listed = collect_runs(directories[BEFORE], &old, model->error) &&
                  collect_runs(directories[AFTER], &new, model->error);
    if (recorded) collection_keep(&new, recorded);
    for (size_t i = 0, j = 0; listed && (i < old.runs.count || j < new.runs.count);) {
        int order = i == old.runs.count   ? 1
                    : j == new.runs.count ? -1
                                          : strverscmp(old.runs.at[i].name, new.runs.at[j].name);
        CollectedRun runs[SIDES] = {{"", NULL}, {"", NULL}};
        if (order <= 0) runs[BEFORE] = old.runs.at[i++];
        if (order >= 0) runs[AFTER] = new.runs.at[j++];
        add_run(benchmarks, model, directories, runs, recorded != NULL);
    }
    array_sort(&benchmarks->rows, worst_first, NULL);
    collection_free(&old);
    collection_free(&new);
    return listed;
}

void benchmarks_free(Benchmarks *benchmarks) {
    array_each(row, &benchmarks->rows) free_each(row->name, row->remark);
    array_free(&benchmarks->rows);
    sentences_free(&benchmarks->warnings);
    free_each(benchmarks->event, benchmarks->unit);
}

/* The verdict */

static size_t count_rows(const Benchmarks *benchmarks, BenchmarkState state) {
    size_t count = 0;
    array_each(row, &benchmarks->rows) count += row->state == state;
    return count;
}

Verdict benchmarks_verdict(const Benchmarks *benchmarks) {
    if (count_rows(benchmarks, BENCHMARK_REFUSED)) return VERDICT_REFUSED;
    if (count_rows(benchmarks, BENCHMARK_FAILED)) return VERDICT_FAILED;
    bool is_empty = !count_rows(benchmarks, BENCHMARK_COMPARED);
    return is_empty && benchmarks->options->fail_above >= 0 ? VERDICT_REFUSED : VERDICT_PASSED;
}

Numeral benchmark_change(const Benchmark *row) {
    return signed_percentage(row->cost, row->cost[BEFORE]);
}

static void name_rows(FILE *out, const Benchmarks *benchmarks, BenchmarkState state) {
    size_t named = 0, count = count_rows(benchmarks, state);
    array_each(row, &benchmarks->rows) {
        if (row->state != state || named == MOST_NAMED) continue;
        fprintf(out, "%s%s", named++ ? ", " : "", row->name);
        if (state == BENCHMARK_FAILED) fprintf(out, " (%s)", benchmark_change(row).text);
    }
    if (named < count) fprintf(out, " and %zu more", count - named);
}

static void put_verdict(FILE *out, const Benchmarks *benchmarks) {
    const char *noun = benchmarks_noun(benchmarks);
    double limit = benchmarks->options->fail_above;
    size_t failed = count_rows(benchmarks, BENCHMARK_FAILED),
           compared = failed + count_rows(benchmarks, BENCHMARK_COMPARED);
    bool refused = count_rows(benchmarks, BENCHMARK_REFUSED);
    if (refused && !benchmarks->of_directories) {
        fprintf(out, "NOT COMPARABLE: %s", benchmarks->rows.at[0].remark);
    } else if (refused) {
        fputs("NOT COMPARABLE: ", out);
        name_rows(out, benchmarks, BENCHMARK_REFUSED);
        fputc('.', out);
    } else if (!compared) {
        fprintf(out, "NOT COMPARABLE: no %s is on both sides. Give them the same names.", noun);
    } else if (!failed) {
        fprintf(out, "Passed: no %s of %zu grew by more than the limit of +%g%%.", noun, compared,
                limit);
    }
    if (!failed) return;
    fprintf(out,
            "%sFAILED: %zu of %zu %s%s grew by more than the limit of +%g%%: ", refused ? " " : "",
            failed, compared, noun, compared == 1 ? "" : "s", limit);
    name_rows(out, benchmarks, BENCHMARK_FAILED);
    fputc('.', out);
}

char *benchmarks_sentence(const Benchmarks *benchmarks) {
    if (benchmarks->options->fail_above < 0 && benchmarks_verdict(benchmarks) == VERDICT_PASSED)
        return NULL;
    char *sentence;
    size_t length;
    FILE *out = open_memstream(&sentence, &length);
    if (!out) fail("out of memory");
    put_verdict(out, benchmarks);
    for (BenchmarkState state = BENCHMARK_NEW; state <= BENCHMARK_GONE; state++) {
        if (!count_rows(benchmarks, state)) continue;
        fputs(state == BENCHMARK_NEW ? " New: " : " Gone: ", out);
        name_rows(out, benchmarks, state);
        fputc('.', out);
    }
    fclose(out);
    return sentence;
}
