/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "analyse/lines.h"

#include "analyse/charge.h"
#include "analyse/executions.h"
#include "analyse/walk.h"

#include <string.h>

typedef struct {
    const Selection *selection;
    LineDetail detail;
    LineCosts result;
    Map rows;
    Id *row_of_frame; /* NONE where the frame is hidden */
} Lines;

static Id row_for(Lines *lines, Id line, Id function) {
    Id fresh = lines->result.rows.count;
    Id row = map_intern(&lines->rows,
                        key_pair(line, lines->detail == LINES_BY_FUNCTION ? function : 0), fresh);
    if (row == fresh)
        array_push(&lines->result.rows, (LineCost){.line = line, .function = function});
    return row;
}

typedef struct {
    Cost cost;
    Id row, function;
} Spending;

typedef struct {
    Map index;
    ARRAY(Spending) list;
} Spendings;

static void spend(Spendings *spendings, Id row, Id function, Cost cost) {
    Id fresh = spendings->list.count,
       id = map_intern(&spendings->index, key_pair(row, function), fresh);
    if (id == fresh) array_push(&spendings->list, (Spending){0, row, function});
    spendings->list.at[id].cost += cost;
}

/* A line may be in several functions: a template's instances, or a lambda and its surroundings. */
static void name_biggest_spenders(Lines *lines, Spendings *spendings) {
    Cost *most = allocate(lines->result.rows.count, sizeof *most);
    array_each(spending, &spendings->list) {
        if (spending->cost <= most[spending->row]) continue;
        most[spending->row] = spending->cost;
        lines->result.rows.at[spending->row].function = spending->function;
    }
    free(most);
    map_free(&spendings->index);
    array_free(&spendings->list);
}

/* A line that only calls has no spender. It is the function's through which most passes there. */
static void name_biggest_callers(Lines *lines, const Cost *self) {
    const Profile *profile = lines->selection->profile;
    Cost *through = allocate(profile->frames.count, sizeof *through);
    for (Id id = 0; id < profile->stacks.count; id++)
        if (profile->stacks.at[id].site != NONE)
            through[profile->sites.at[profile->stacks.at[id].site].frame] +=
                lines->selection->inclusive[id];
    Spendings passing = {0};
    for (Id id = profile->frames.count; id--;) {
        const Frame *frame = &profile->frames.at[id];
        through[id] += self[id];
        if (frame->inlined_into != NONE) through[frame->inlined_into] += through[id];
        if (through[id] && lines->row_of_frame[id] != NONE)
            spend(&passing, lines->row_of_frame[id], frame->function, through[id]);
    }
    name_biggest_spenders(lines, &passing);
    free(through);
}

static void add_own_and_self(Lines *lines) {
    const Selection *selection = lines->selection;
    const Profile *profile = selection->profile;
    Cost *own = charge_frames(selection, frame_is_mine);
    Cost *self = lines->detail == LINES_OWN_ONLY ? NULL : charge_shown_frames(selection);
    Spendings owners = {0}, others = {0};
    lines->result.runtime = own[profile->frames.count];
    for (Id id = 0; id < profile->frames.count; id++) {
        const Frame *frame = &profile->frames.at[id];
        if (own[id]) {
            Id row = row_for(lines, frame_own_line(selection, id), frame->function);
            lines->result.rows.at[row].own += own[id];
            spend(&owners, row, frame->function, own[id]);
        }
        if (self && (self[id] || frame_is_shown(selection, id))) {
            Id row = lines->row_of_frame[id] = row_for(lines, frame->line, frame->function);
            lines->result.rows.at[row].self += self[id];
            if (!own[id] && self[id]) spend(&others, row, frame->function, self[id]);
        }
    }
    if (self) name_biggest_callers(lines, self);
    name_biggest_spenders(lines, &others);
    name_biggest_spenders(lines, &owners);
    free(own);
    free(self);
}

static void add_inclusive(Lines *lines) {
    Costs costs =
        inclusive_by_frame(lines->selection, lines->row_of_frame, lines->result.rows.count);
    for (Id id = 0; id < lines->result.rows.count; id++) {
        LineCost *row = &lines->result.rows.at[id];
        row->inclusive = costs.at[id] > row->own ? costs.at[id] : row->own;
        if (row->self > row->inclusive) row->inclusive = row->self;
    }
    array_free(&costs);
}

static void add_executions(Lines *lines) {
    const Profile *profile = lines->selection->profile;
    uint64_t *executions = frame_executions(lines->selection);
    for (Id frame = 0; frame < profile->frames.count; frame++)
        if (lines->row_of_frame[frame] != NONE &&
            profile->lines.at[profile->frames.at[frame].line].number)
            lines->result.rows.at[lines->row_of_frame[frame]].executions += executions[frame];
    free(executions);
}

static int costliest_first(const void *a, const void *b, void *data) {
    const LineCost *left = a, *right = b;
    const Profile *profile = data;
    int order = ORDER(right->own, left->own);
    if (!order) order = ORDER(right->self, left->self);
    if (!order) order = ORDER(right->inclusive, left->inclusive);
    if (!order) order = line_order(profile, left->line, right->line);
    return order ? order : function_order(profile, left->function, right->function);
}

LineCosts line_costs(const Selection *selection, LineDetail detail) {
    const Profile *profile = selection->profile;
    Lines lines = {.selection = selection,
                   .detail = detail,
                   .row_of_frame = allocate_ids(profile->frames.count)};
    array_reserve(&lines.result.rows, 1);
    add_own_and_self(&lines);
    if (detail != LINES_OWN_ONLY) add_inclusive(&lines);
    if (detail != LINES_OWN_ONLY && !profile->sampled) add_executions(&lines);
    size_t kept = 0;
    array_each(row, &lines.result.rows) if (row->own || row->self ||
                                            (row->inclusive && row->line != UNKNOWN_LINE))
        lines.result.rows.at[kept++] = *row;
    lines.result.rows.count = kept;
    array_sort(&lines.result.rows, costliest_first, (void *)profile);
    map_free(&lines.rows);
    free(lines.row_of_frame);
    return lines.result;
}
