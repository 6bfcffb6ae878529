/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "compare/repeat_changes.h"

#include "analyse/repeats.h"
#include "compare/verdict.h"

enum { MOST_NAMED = 3 };

/* A tenth of the whole change, and a thousandth of the total. */
static Cost least_notable(const Comparison *comparison) {
    Cost of_change = change_size(comparison->total) / 10,
         of_total = comparison->total[BEFORE] / 1000;
    return 1 + (of_change > of_total ? of_change : of_total);
}

Repeats repeats_new(const Comparison *comparison) {
    Repeats repeats;
    for (Side side = BEFORE; side < SIDES; side++)
        repeats.by_line[side] = repeats_by_line(comparison->side[side]->selection, 1);
    return repeats;
}

void repeats_free(Repeats *repeats) {
    free_each(repeats->by_line[BEFORE], repeats->by_line[AFTER]);
}

static Cost repeats_at(const Profile *profile, const Cost *by_line, Line place) {
    for (Id id = UNKNOWN_LINE + 1; by_line && id < profile->lines.count; id++) {
        if (by_line[id] && profile->lines.at[id].file == place.file &&
            profile->lines.at[id].number == place.number)
            return by_line[id];
    }
    return 0;
}

static bool make_most_of(const Cost repeats[SIDES], const Cost whole[SIDES]) {
    return change_size(whole) && change_size(repeats) > change_size(whole) / 2 &&
           (repeats[AFTER] > repeats[BEFORE]) == (whole[AFTER] > whole[BEFORE]);
}

bool repeats_decide(const Repeats *repeats, const Comparison *comparison, const LineChange *line,
                    Cost counts[SIDES]) {
    for (Side side = BEFORE; side < SIDES; side++)
        counts[side] = line->own[side] ? repeats_at(comparison->side[side]->profile,
                                                    repeats->by_line[side], line->place[side])
                                       : 0;
    return make_most_of(counts, line->own);
}

static Cost sum_of(const Profile *profile, const Cost *by_line) {
    Cost sum = 0;
    for (Id id = 0; by_line && id < profile->lines.count; id++) sum += by_line[id];
    return sum;
}

static void warn_of(const Comparison *comparison, const char *place, const Cost counts[SIDES],
                    Sentences *warnings) {
    add_sentence(warnings,
                 "The change %s is mostly repeats of a rep instruction (%s). Each counts as one "
                 "instruction, though a processor does dozens at once, and memset and memcpy use "
                 "rep only for some sizes.",
                 place, signed_cost(comparison, counts).text);
}

void warn_of_repeats(const Comparison *comparison, Sentences *warnings) {
    Repeats repeats = repeats_new(comparison);
    Cost least = least_notable(comparison), sums[SIDES], counts[SIDES];
    for (Side side = BEFORE; side < SIDES; side++)
        sums[side] = sum_of(comparison->side[side]->profile, repeats.by_line[side]);
    size_t named = 0;
    LineChanges lines = {0};
    if (sums[BEFORE] + sums[AFTER] >= least / 2) lines = line_changes(comparison);
    array_each(line, &lines.rows) {
        if (named == MOST_NAMED || change_size(line->own) < least) break;
        if (!repeats_decide(&repeats, comparison, line, counts)) continue;
        char *place = line_change_place(comparison, line), *at = format_string("at %s", place);
        warn_of(comparison, at, counts, warnings);
        free_each(place, at);
        named++;
    }
    if (!named && change_size(sums) >= least && make_most_of(sums, comparison->total))
        warn_of(comparison, "in the total", sums, warnings);
    array_free(&lines.rows);
    repeats_free(&repeats);
}
