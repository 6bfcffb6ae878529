/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "compare/verdict.h"

#include "compare/changes.h"
#include "report/warnings.h"
#include "util/text.h"

#include <math.h>

enum { CULPRITS = 3 };

static const char *sign_of(const Cost cost[SIDES]) {
    if (cost[AFTER] == cost[BEFORE]) return "";
    return cost[AFTER] > cost[BEFORE] ? "+" : "-";
}

Numeral signed_cost(const Comparison *comparison, const Cost cost[SIDES]) {
    Numeral result, size = report_cost(comparison->side[AFTER], change_size(cost));
    snprintf(result.text, sizeof result.text, "%s%.38s", sign_of(cost), size.text);
    return result;
}

Numeral signed_share(const Comparison *comparison, const Cost cost[SIDES]) {
    Numeral result = {"new"};
    if (change_size(cost) && !comparison->total[BEFORE]) return result;
    double percent = percent_of(change_size(cost), comparison->total[BEFORE]);
    int decimals = percent > 0 && percent < 1 ? 1 - (int)floor(log10(percent)) : 1;
    snprintf(result.text, sizeof result.text, "%s%.*f%%", sign_of(cost), decimals, percent);
    return result;
}

bool limit_passed(const Comparison *comparison) {
    double limit = comparison->side[AFTER]->options->fail_above;
    const Cost *total = comparison->total;
    /* One rounding, like that of the typed limit: growth of exactly the limit is allowed. */
    return limit >= 0 && total[AFTER] > total[BEFORE] &&
           100.0 * (double)change_size(total) / (double)total[BEFORE] > limit;
}

/* A tenth of the growth is worth naming. */
static bool is_culprit(const Comparison *comparison, const Cost cost[SIDES]) {
    return cost[AFTER] > cost[BEFORE] && change_size(cost) >= change_size(comparison->total) / 10;
}

static int name_lines(const Comparison *comparison, FILE *out) {
    int named = 0;
    LineChanges lines = line_changes(comparison);
    array_each(line, &lines.rows) {
        if (named == CULPRITS || !is_culprit(comparison, line->own)) continue;
        char *place = line_change_place(comparison, line);
        fprintf(out, "%s%s in %s (%s)", named++ ? ", " : "", place,
                match_short_name(comparison, line->match), signed_cost(comparison, line->own).text);
        free(place);
    }
    array_free(&lines.rows);
    return named;
}

static void name_functions(const Comparison *comparison, FILE *out) {
    int named = 0;
    FunctionChanges functions = function_changes(comparison);
    array_each(function, &functions) {
        const Cost *self = function->self;
        if (named == CULPRITS || self[AFTER] <= self[BEFORE]) continue;
        if (named && !is_culprit(comparison, self)) break;
        fprintf(out, "%s%s (%s)", named++ ? ", " : "",
                match_short_name(comparison, function->match), signed_cost(comparison, self).text);
    }
    array_free(&functions);
}

char *gate_sentence(const Comparison *comparison) {
    const Report *report = comparison->side[AFTER];
    bool failed = limit_passed(comparison);
    char *sentence;
    size_t length;
    FILE *out = open_memstream(&sentence, &length);
    if (!out) fail("out of memory");
    fprintf(out, "%s: %s%s changed by %s, %s the limit of +%g%%.", failed ? "FAILED" : "Passed",
            report->selection->event->name, report->options->filters.focus.count ? " in focus" : "",
            signed_share(comparison, comparison->total).text, failed ? "above" : "within",
            report->options->fail_above);
    if (failed) {
        fputs(" Grew most: ", out);
        if (!name_lines(comparison, out)) name_functions(comparison, out);
        fputc('.', out);
    }
    fclose(out);
    return sentence;
}

static const Object *vanished_object(const Profile *profile) {
    array_each(object, &profile->objects) {
        if (object->debug == DEBUG_FILE_MISSING || object->debug == DEBUG_FILE_CHANGED)
            return object;
    }
    return NULL;
}

Sentences comparison_warnings(const Comparison *comparison) {
    static const char *const labels[SIDES] = {"Before", "After"};
    Sentences warnings = {0};
    for (Side side = BEFORE; side < SIDES; side++) {
        Sentences caveats = report_warnings(comparison->side[side], WARN_OF_FIGURES);
        array_each(caveat, &caveats) add_sentence(&warnings, "%s: %s", labels[side], *caveat);
        sentences_free(&caveats);
        const Object *object = vanished_object(comparison->side[side]->profile);
        if (object)
            add_sentence(&warnings,
                         "%s: %s was rebuilt or removed, so inlined frames are missing "
                         "and rows may differ for that reason alone. Record with "
                         "flamegrind, or --seal a profile before rebuilding.",
                         labels[side], base_name(object->path));
    }
    return warnings;
}
