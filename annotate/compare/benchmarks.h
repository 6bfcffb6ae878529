/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Many benchmarks in one table: the regions of two runs, or the runs of two directories. The gate
 * applies to each row, so that one which grew cannot hide behind one which shrank. */
#ifndef FLAMEGRIND_COMPARE_BENCHMARKS_H
#define FLAMEGRIND_COMPARE_BENCHMARKS_H

#include "compare/verdict.h"

/* In the order of the table. */
typedef enum {
    BENCHMARK_REFUSED,
    BENCHMARK_FAILED,
    BENCHMARK_COMPARED, /* within the limit, if there is one */
    BENCHMARK_NEW,
    BENCHMARK_GONE,
    BENCHMARK_STATES,
} BenchmarkState;

typedef struct {
    char *name;
    BenchmarkState state;
    bool has_cost[SIDES], is_region;
    Cost cost[SIDES];
    uint64_t count[SIDES]; /* how often a region ran */
    char *remark;          /* why it was refused, or what grew; or NULL */
} Benchmark;

/* It needs no profile once it is filled, so they can be read two at a time. */
typedef struct {
    const ReportOptions *options;
    bool by_region, of_directories;
    ARRAY(Benchmark) rows;
    Sentences warnings;
    char *event, *unit; /* NULL until a profile has been read */
    Numeral (*print)(Cost);
} Benchmarks;

Benchmarks benchmarks_of_regions(const Comparison *comparison);

/* Pairs the directories' runs by name. A run that cannot be read is a refused row. With
 * `by_region`, a run that has regions gets a row for each. False, with the model's error set, where
 * a directory cannot be listed. `model` needs no profile. `recorded`, unless NULL, lists the new
 * run's files; any others in its directory are left over from earlier runs. */
bool benchmarks_of_directories(const Report *model, const char *const directories[SIDES],
                               const Strings *recorded, bool by_region, Benchmarks *benchmarks);

void benchmarks_free(Benchmarks *benchmarks);

/* The gate also refuses a table in which no row has both sides. */
Verdict benchmarks_verdict(const Benchmarks *benchmarks);

/* The verdict in words; NULL where there is no gate and nothing was refused. The caller frees it.
 */
char *benchmarks_sentence(const Benchmarks *benchmarks);

/* The change as a share of the row's own cost before: +12.3%. */
Numeral benchmark_change(const Benchmark *row);

static inline const char *benchmarks_noun(const Benchmarks *benchmarks) {
    return benchmarks->of_directories ? "benchmark" : "region";
}

#endif
