/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Lines are matched by their text where both builds' sources are at hand, and otherwise by their
 * cost and their place in the function. */
#include "analyse/lines.h"
#include "compare/alignment.h"
#include "compare/changes.h"

#include <string.h>

typedef struct {
    Line place;
    Line counterpart; /* what the text says it is on the other side; the file may be NONE */
    Id match;
    Cost own, inclusive;
    Key text;      /* NO_KEY where unknown */
    bool aligned;  /* its file's text is known on both sides */
    Key neighbour; /* its distance from the nearest matched line in one direction */
} Row;

typedef struct {
    const Comparison *comparison;
    ARRAY(Row) rows[SIDES]; /* in source order */
    Pairing pairing;
} Matcher;

char *line_change_place(const Comparison *comparison, const LineChange *line) {
    Side side = line_side(line);
    const char *path = short_path(comparison->side[side]->names, line->place[side].file);
    uint32_t number = line->place[side].number;
    return number ? format_string("%s:%u", path, number) : copy_string(path);
}

const Strings *text_as_built(const Report *report, Id file) {
    const SourceText *text = source_text(report->sources, file);
    return text && !text->newer ? &text->lines : NULL;
}

const char *line_change_text(const Comparison *comparison, const LineChange *line, Side side) {
    const Line *place = &line->place[side];
    if (place->file == NONE) return "";
    if (!place->number) return "(at no known line)";
    const Strings *text = text_as_built(comparison->side[side], place->file);
    if (!text || place->number > text->count) return "";
    const char *source = text->at[place->number - 1];
    return source + strspn(source, " ");
}

const char *line_change_was(const Comparison *comparison, const LineChange *line) {
    const char *old = line_change_text(comparison, line, BEFORE),
               *new = line_change_text(comparison, line, AFTER);
    return *old && *new &&strcmp(old, new) != 0 ? old : NULL;
}

static int by_place(const void *left, const void *right, void *unused) {
    (void)unused;
    const Line *a = &((const Row *)left)->place, *b = &((const Row *)right)->place;
    return ORDER(key_pair(a->file, a->number), key_pair(b->file, b->number));
}

/* Returns the cost of start-up and runtime. */
static Cost collect_rows(Matcher *matcher, Side side) {
    const Report *report = matcher->comparison->side[side];
    LineCosts costs = line_costs(report->selection, LINES_WHOLE);
    array_each(cost, &costs.rows) {
        if (!cost->own) continue;
        Row row = {.place = report->profile->lines.at[cost->line],
                   .counterpart.file = NONE,
                   .match = matcher->comparison->match_of[side][cost->function],
                   .own = cost->own,
                   .inclusive = cost->inclusive};
        if (text_as_built(report, row.place.file))
            row.text = key_of_source_line(source_line(report->sources, cost->line));
        array_push(&matcher->rows[side], row);
    }
    array_free(&costs.rows);
    array_sort(&matcher->rows[side], by_place, NULL);
    return costs.runtime;
}

static void note_counterparts(Matcher *matcher, Side side, const Id file[SIDES],
                              const Pairing *lines) {
    array_each(row, &matcher->rows[side]) {
        if (row->place.file != file[side] || row->place.number - 1 >= lines->count[side]) continue;
        Id partner = lines->partner[side][row->place.number - 1];
        row->aligned = true;
        if (partner != NONE) row->counterpart = (Line){file[!side], partner + 1};
    }
}

static void align_files(Matcher *matcher) {
    const Comparison *comparison = matcher->comparison;
    const Profile *before = comparison->side[BEFORE]->profile;
    for (Id id = 0; id < before->files.count; id++) {
        const Id file[SIDES] = {id, comparison->file_after[id]};
        if (!comparison->side[BEFORE]->selection->own_files[id] || file[AFTER] == NONE) continue;
        const Strings *old = text_as_built(comparison->side[BEFORE], file[BEFORE]);
        const Strings *new = text_as_built(comparison->side[AFTER], file[AFTER]);
        if (!old || !new) continue;
        Pairing lines = align_lines(old, new);
        for (Side side = BEFORE; side < SIDES; side++)
            note_counterparts(matcher, side, file, &lines);
        pairing_free(&lines);
    }
}

/* The keys */

static const Row *row_at(const void *data, Side side, Id item) {
    return &((const Matcher *)data)->rows[side].at[item];
}

static Key key_of_place(Line place) {
    return place.file == NONE ? NO_KEY : key_with(1, key_pair(place.file, place.number));
}

static Key aligned_place(const void *data, Side side, Id item) {
    const Row *row = row_at(data, side, item);
    return key_of_place(side == AFTER ? row->place : row->counterpart);
}

static Key text_and_function(const void *data, Side side, Id item) {
    const Row *row = row_at(data, side, item);
    return key_with(row->text, row->match);
}

static Key text_and_cost(const void *data, Side side, Id item) {
    const Row *row = row_at(data, side, item);
    return key_with(row->text, row->own);
}

static Key text_function_and_cost(const void *data, Side side, Id item) {
    return key_with(text_and_function(data, side, item), row_at(data, side, item)->own);
}

/* Guesses are only for lines about which the text says nothing. */
static Key function_if_unaligned(const Row *row) {
    return row->aligned ? NO_KEY : key_with(1, row->match);
}

static Key function_and_cost(const void *data, Side side, Id item) {
    const Row *row = row_at(data, side, item);
    return key_with(function_if_unaligned(row), row->own);
}

static Key place_in_function(const void *data, Side side, Id item) {
    const Comparison *comparison = ((const Matcher *)data)->comparison;
    const Profile *profile = comparison->side[side]->profile;
    const Row *row = row_at(data, side, item);
    Id function = comparison->matches.at[row->match].function[side];
    uint32_t start = profile->lines.at[profile->functions.at[function].line].number;
    return key_with(function_if_unaligned(row),
                    row->place.number ? row->place.number - start : NONE);
}

static Key place_and_cost(const void *data, Side side, Id item) {
    return key_with(place_in_function(data, side, item), row_at(data, side, item)->own);
}

static Key distance_from_neighbour(const void *data, Side side, Id item) {
    return row_at(data, side, item)->neighbour;
}

static Key function_alone(const void *data, Side side, Id item) {
    return function_if_unaligned(row_at(data, side, item));
}

static void note_neighbours(Matcher *matcher, Side side, bool downwards) {
    const Row *matched = NULL;
    Id pair = NONE, count = (Id)matcher->rows[side].count;
    for (Id i = 0; i < count; i++) {
        Id item = downwards ? i : count - 1 - i;
        Row *row = &matcher->rows[side].at[item];
        Id partner = matcher->pairing.partner[side][item];
        row->neighbour = NO_KEY;
        if (partner != NONE) {
            matched = row;
            pair = side == AFTER ? item : partner;
        } else if (matched && matched->match == row->match) {
            uint32_t distance = row->place.number - matched->place.number;
            row->neighbour = key_with(function_if_unaligned(row), key_pair(pair, distance));
        }
    }
}

static void pair_by_neighbours(Matcher *matcher, bool downwards) {
    for (Side side = BEFORE; side < SIDES; side++) note_neighbours(matcher, side, downwards);
    pair_unique(&matcher->pairing, distance_from_neighbour, matcher);
}

static void pair_rows(Matcher *matcher) {
    Pairing *pairing = &matcher->pairing;
    /* First what plainly did not change, in case equal lines misled the alignment. */
    pair_in_order(pairing, text_function_and_cost, matcher);
    pair_unique(pairing, aligned_place, matcher);
    pair_in_order(pairing, text_and_function, matcher);
    pair_unique(pairing, text_and_cost, matcher);

    pair_in_order(pairing, place_and_cost, matcher);
    pair_in_order(pairing, function_and_cost, matcher);
    pair_by_neighbours(matcher, true);
    pair_by_neighbours(matcher, false);
    pair_unique(pairing, place_in_function, matcher);
    pair_unique(pairing, function_alone, matcher);
}

static void fill_side(LineChange *change, Side side, const Row *row) {
    change->place[side] = row->place;
    change->match = row->match;
    change->own[side] = row->own;
    change->inclusive[side] = row->inclusive;
}

static void list_changes(const Matcher *matcher, LineChanges *changes) {
    for (Side side = BEFORE; side < SIDES; side++) {
        for (Id item = 0; item < matcher->rows[side].count; item++) {
            Id partner = matcher->pairing.partner[side][item];
            if (side == BEFORE && partner != NONE) continue;
            const Row *row = row_at(matcher, side, item);
            LineChange change = {0};
            change.place[!side] = row->counterpart;
            if (partner != NONE) fill_side(&change, BEFORE, row_at(matcher, BEFORE, partner));
            fill_side(&change, side, row);
            array_push(&changes->rows, change);
        }
    }
}

static int by_change(const void *left, const void *right, void *unused) {
    (void)unused;
    const LineChange *a = left, *b = right;
    int order = change_order(a->own, b->own);
    for (int side = AFTER; side >= BEFORE && !order; side--)
        order = ORDER(key_pair(a->place[side].file, a->place[side].number),
                      key_pair(b->place[side].file, b->place[side].number));
    return order;
}

LineChanges line_changes(const Comparison *comparison) {
    Matcher matcher = {.comparison = comparison};
    LineChanges changes = {0};
    for (Side side = BEFORE; side < SIDES; side++)
        changes.runtime[side] = collect_rows(&matcher, side);
    matcher.pairing = pairing_new(matcher.rows[BEFORE].count, matcher.rows[AFTER].count);
    align_files(&matcher);
    pair_rows(&matcher);
    list_changes(&matcher, &changes);
    array_sort(&changes.rows, by_change, NULL);
    pairing_free(&matcher.pairing);
    for (Side side = BEFORE; side < SIDES; side++) array_free(&matcher.rows[side]);
    return changes;
}
