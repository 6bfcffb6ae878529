/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "compare/verdict.h"

#include "compare/changes.h"
#include "compare/comparable.h"
#include "compare/repeat_changes.h"
#include "report/warnings.h"
#include "util/text.h"

#include <math.h>

enum { CULPRITS = 3 };

static const char *sign_of(const Cost cost[SIDES]) {
    if (cost[AFTER] == cost[BEFORE]) return "";
    return cost[AFTER] > cost[BEFORE] ? "+" : "-";
}

Numeral signed_amount(Numeral (*print)(Cost), const Cost cost[SIDES]) {
    Numeral result, size = print(change_size(cost));
    snprintf(result.text, sizeof result.text, "%s%.38s", sign_of(cost), size.text);
    return result;
}

Numeral signed_percentage(const Cost cost[SIDES], Cost whole) {
    Numeral result = {"new"};
    if (change_size(cost) && !whole) return result;
    double percent = percent_of(change_size(cost), whole);
    int decimals = percent > 0 && percent < 1 ? 1 - (int)floor(log10(percent)) : 1;
    snprintf(result.text, sizeof result.text, "%s%.*f%%", sign_of(cost), decimals, percent);
    return result;
}

Numeral signed_cost(const Comparison *comparison, const Cost cost[SIDES]) {
    return signed_amount(comparison->side[AFTER]->selection->event->print, cost);
}

Numeral signed_share(const Comparison *comparison, const Cost cost[SIDES]) {
    return signed_percentage(cost, comparison->total[BEFORE]);
}

bool grew_above(const Cost cost[SIDES], double limit) {
    /* One rounding, like that of the typed limit: growth of exactly the limit is allowed. */
    return limit >= 0 && cost[AFTER] > cost[BEFORE] &&
           (!cost[BEFORE] || 100.0 * (double)change_size(cost) / (double)cost[BEFORE] > limit);
}

Verdict gate_verdict(const Comparison *comparison) {
    double limit = comparison->side[AFTER]->options->fail_above;
    if (limit < 0) return VERDICT_PASSED;
    char *reason = why_incomparable(comparison);
    bool refused = reason;
    free(reason);
    if (refused) return VERDICT_REFUSED;
    return grew_above(comparison->total, limit) ? VERDICT_FAILED : VERDICT_PASSED;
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

char *what_grew(const Comparison *comparison) {
    char *text;
    size_t length;
    FILE *out = open_memstream(&text, &length);
    if (!out) fail("out of memory");
    if (!name_lines(comparison, out)) name_functions(comparison, out);
    fclose(out);
    return text;
}

char *gate_sentence(const Comparison *comparison) {
    const Report *report = comparison->side[AFTER];
    bool failed = grew_above(comparison->total, report->options->fail_above);
    char *reason = why_incomparable(comparison),
         *culprits = failed && !reason ? what_grew(comparison) : NULL;
    bool from_zero = failed && !comparison->total[BEFORE];
    Numeral change = (from_zero ? signed_cost : signed_share)(comparison, comparison->total);
    char *sentence =
        reason ? format_string("NOT COMPARABLE: %s", reason)
               : format_string("%s: %s%s changed by %s%s, %s the limit of +%g%%.%s%s%s",
                               failed ? "FAILED" : "Passed", report->selection->event->name,
                               report->options->filters.focus.count ? " in focus" : "", change.text,
                               from_zero ? " from 0" : "", failed ? "above" : "within",
                               report->options->fail_above, failed ? " Grew most: " : "",
                               failed ? culprits : "", failed ? "." : "");
    free_each(reason, culprits);
    return sentence;
}

static const Object *vanished_object(const Profile *profile) {
    array_each(object, &profile->objects) {
        if (object->debug == DEBUG_FILE_MISSING || object->debug == DEBUG_FILE_CHANGED)
            return object;
    }
    return NULL;
}

static const char *const labels[SIDES] = {"Before", "After"};

static bool holds(const Sentences *sentences, const char *text) {
    array_each(sentence, sentences) if (strcmp(*sentence, text) == 0) return true;
    return false;
}

static void add_of_each_side(const Comparison *comparison, WarningKinds kind, Sentences *warnings) {
    Sentences said[SIDES] = {report_warnings(comparison->side[BEFORE], kind),
                             report_warnings(comparison->side[AFTER], kind)};
    array_each(text, &said[BEFORE]) add_sentence(
        warnings, "%s: %s", holds(&said[AFTER], *text) ? "Both" : labels[BEFORE], *text);
    array_each(text, &said[AFTER]) {
        if (!holds(&said[BEFORE], *text)) add_sentence(warnings, "%s: %s", labels[AFTER], *text);
    }
    sentences_free(&said[BEFORE]);
    sentences_free(&said[AFTER]);
}

Sentences comparison_warnings(const Comparison *comparison) {
    Sentences warnings = {0};
    add_of_each_side(comparison, WARN_OF_FIGURES, &warnings);
    for (Side side = BEFORE; side < SIDES; side++) {
        const Object *object = vanished_object(comparison->side[side]->profile);
        if (object)
            add_sentence(&warnings,
                         "%s: %s was rebuilt or removed, so inlined frames are missing "
                         "and rows may differ for that reason alone. Record with "
                         "flamegrind, or --seal a profile before rebuilding.",
                         labels[side], base_name(object->path));
    }
    add_of_each_side(comparison, WARN_OF_RUN, &warnings);
    warn_of_repeats(comparison, &warnings);
    char *reason = why_incomparable(comparison);
    if (reason && comparison->side[AFTER]->options->fail_above < 0)
        add_sentence(&warnings, "Not comparable: %s", reason);
    free(reason);
    return warnings;
}
