/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Uses the library as an interactive front end would: one process, which outlives every mistake.
 * Each argument is a step, and prints one line.
 *
 *     load=PATH            replaces the profile
 *     focus=FN hide=FN event=NAME thread=N mine=GLOB
 *                          makes a report with that one filter, and keeps it
 *     view=NAME[=ARGUMENT] writes a view of each report to /dev/null
 *     compare              compares the last report's profile with itself
 *     totals               each report's total, and its functions with their self costs
 *     checksum             of the profile's tables
 *     heap                 the bytes in use */
#include "analyse/functions.h"
#include "cli/views.h"
#include "compare/sides.h"
#include "report/load.h"

#include <inttypes.h>
#include <malloc.h>
#include <string.h>

enum { MOST_REPORTS = 16 };

static const Profile *profile;
static ReportOptions options[MOST_REPORTS];
static Report *reports[MOST_REPORTS];
static size_t count;
static Error error;
static FILE *nowhere;

static bool load(const char *path) {
    const Profile *loaded = load_profiles(&(Strings){&path, 1, 1}, &(ReportOptions){0}, &error);
    if (!loaded) return false;
    while (count) report_free(reports[--count]);
    if (profile) profile_free(profile);
    profile = loaded;
    return true;
}

static bool filter(const char *kind, const char **value) {
    if (count == MOST_REPORTS) fail("too many reports");
    options[count] = (ReportOptions){.top = -1, .threshold = -1, .fail_above = -1};
    Filters *filters = &options[count].filters;
    if (strcmp(kind, "focus") == 0) filters->focus = (Strings){value, 1, 1};
    if (strcmp(kind, "hide") == 0) filters->hide = (Strings){value, 1, 1};
    if (strcmp(kind, "mine") == 0) filters->mine = (Strings){value, 1, 1};
    if (strcmp(kind, "event") == 0) filters->event = *value;
    if (strcmp(kind, "thread") == 0) filters->thread = strtoull(*value, NULL, 10);
    reports[count] = report_new(profile, &options[count], nowhere, &error);
    if (!reports[count]) return false;
    count++;
    return true;
}

static bool view(char *text) {
    const char *name = strsep(&text, "=");
    for (size_t i = 0; i < count; i++) {
        options[i].view_argument = text;
        if (!view_named(name)->print(reports[i])) return false;
    }
    return true;
}

static bool compare(void) {
    static const char *base = "itself";
    options[count - 1].diff = (Strings){&base, 1, 1};
    Sides *sides = sides_new(profile, reports[count - 1]);
    if (!sides) return false;
    compare_html(&sides->comparison);
    sides_free(sides);
    return true;
}

static void print_totals(void) {
    for (size_t i = 0; i < count; i++) {
        FunctionCosts rows = function_self_costs(reports[i]->selection);
        printf("%s%" PRIu64, i ? "; " : "", reports[i]->selection->total);
        array_each(row, &rows) if (row->self)
            printf(" %s=%" PRIu64, plain_name(reports[i]->names, row->function), row->self);
        array_free(&rows);
    }
    putchar('\n');
}

#define HASH(array) hash_bytes((const char *)(array).at, (array).count * sizeof *(array).at)

static uint64_t checksum(void) {
    return hash_bytes((const char *)profile, sizeof *profile) + HASH(profile->files) +
           HASH(profile->functions) + HASH(profile->frames) + HASH(profile->codes) +
           HASH(profile->blocks) + HASH(profile->pieces) + HASH(profile->stacks);
}

int main(int argc, char **argv) {
    nowhere = fopen("/dev/null", "w");
    for (int i = 1; i < argc; i++) {
        const char *step = strsep(&argv[i], "=");
        if (strcmp(step, "totals") == 0) {
            print_totals();
        } else if (strcmp(step, "checksum") == 0) {
            printf("%" PRIx64 "\n", checksum());
        } else if (strcmp(step, "heap") == 0) {
            printf("%zu\n", mallinfo2().uordblks + mallinfo2().hblkhd);
        } else {
            bool done = strcmp(step, "load") == 0      ? load(argv[i])
                        : strcmp(step, "view") == 0    ? view(argv[i])
                        : strcmp(step, "compare") == 0 ? compare()
                                                       : filter(step, (const char **)&argv[i]);
            puts(done ? "ok" : error.text);
        }
    }
    return 0;
}
