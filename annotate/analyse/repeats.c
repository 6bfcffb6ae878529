/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "analyse/repeats.h"

#include "analyse/charge.h"
#include "analyse/lines.h"

#include <stdio.h>

enum { LEAST_PERCENT = 2, DOMINANT_PERCENT = 25, MOST_NAMED = 2 };

/* The first turn is counted with the instructions before it, and the others in a block alone. */
static bool is_repeat(const Block *block) {
    return block->end == 's' && block->lengths[0] && !block->lengths[1] && block->piece_count;
}

typedef struct {
    Id stack, frame;
    Cost count;
} Repeat;

Cost *repeats_by_line(const Selection *selection, Cost least) {
    const Profile *profile = selection->profile;
    if (selection->event->measures != MEASURES_INSTRUCTIONS) return NULL;
    bool *has_repeat = allocate(profile->codes.count, sizeof *has_repeat);
    array_each(block, &profile->blocks) has_repeat[block->code] |= is_repeat(block);
    ARRAY(Repeat) repeats = {0};
    Cost total = 0, *by_line = NULL;
    for (Id stack = 0; stack < profile->stacks.count; stack++) {
        if (!has_repeat[profile->stacks.at[stack].code]) continue;
        each_tally(tally, &selection->costs, stack) {
            const Block *block = &selection->blocks.at[tally->block];
            if (!is_repeat(block)) continue;
            Id frame = selection->pieces.at[block->first_piece].frame;
            array_push(&repeats, (Repeat){stack, frame, tally->count});
            total += tally->count;
        }
    }
    if (total && total >= least) {
        Payers payers = payers_new(selection, frame_is_mine);
        by_line = allocate(profile->lines.count, sizeof *by_line);
        array_each(repeat, &repeats) {
            Id payer = payer_of(&payers, repeat->stack, repeat->frame);
            by_line[payer == NONE ? UNKNOWN_LINE : frame_own_line(selection, payer)] +=
                repeat->count;
        }
        payers_free(&payers);
    }
    free_each(has_repeat, repeats.at);
    return by_line;
}

static Cost *notable_repeats(const Selection *selection) {
    return repeats_by_line(selection, selection->total / 100 * LEAST_PERCENT);
}

static RepeatingLines rank_lines(const Selection *selection, const Cost *repeats) {
    RepeatingLines found = {0};
    LineCosts lines = line_costs(selection, LINES_OWN_ONLY);
    array_each(row, &lines.rows) {
        RepeatingLine line = {row->line, row->own, repeats[row->line], row - lines.rows.at + 1, 1};
        double percent = percent_of(line.repeats, selection->total);
        if (percent < LEAST_PERCENT) continue;
        array_each(other, &lines.rows) line.rank_without +=
            other->own - repeats[other->line] > line.own - line.repeats;
        if (line.rank_without > line.rank || percent >= DOMINANT_PERCENT) array_push(&found, line);
    }
    array_free(&lines.rows);
    return found;
}

RepeatingLines repeating_lines(const Selection *selection) {
    Cost *repeats = notable_repeats(selection);
    RepeatingLines found = repeats ? rank_lines(selection, repeats) : (RepeatingLines){0};
    free(repeats);
    return found;
}

Cost repeats_of(const RepeatingLines *lines, Id line) {
    array_each(row, lines) if (row->line == line) return row->repeats;
    return 0;
}

void advise_on_repeats(const Selection *selection, Names *names, Sentences *advice) {
    static const char rule[] = "of a rep instruction, as in memset and memcpy. Each counts as one "
                               "instruction, though a processor does dozens at once";
    Cost *repeats = notable_repeats(selection);
    if (!repeats) return;
    RepeatingLines lines = rank_lines(selection, repeats);
    array_each(row, &lines) {
        char rank[80] = "";
        if (row - lines.at == MOST_NAMED) break;
        if (row->rank_without > row->rank)
            snprintf(rank, sizeof rank, "; without them it would rank %zu, not %zu",
                     row->rank_without, row->rank);
        add_sentence(advice, "%s of %s is repeats %s%s.", percentage(row->repeats, row->own).text,
                     short_line(names, row->line), row == lines.at ? rule : "too", rank);
    }
    if (!lines.count && percent_of(repeats[UNKNOWN_LINE], selection->total) >= DOMINANT_PERCENT)
        add_sentence(advice, "%s of the count is repeats %s.",
                     percentage(repeats[UNKNOWN_LINE], selection->total).text, rule);
    free_each(repeats, lines.at);
}
