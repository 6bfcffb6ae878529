/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A turn of a spin is known by a block that the tool marked, or by a call of sched_yield(). The
 * rest of the turn is whatever runs as often, in the same stack or in a short call from it:
 *
 *     lock      blocks run 3, 90,000 and 90,003 times     the last two are the spin
 *       relax   90,000 calls; its block has a pause       all of it
 *
 * Where a function turns once for each call, as `relax` does, the loop is its caller's. */
#include "analyse/spinning.h"

#include "analyse/charge.h"
#include "util/text.h"

enum { LARGE_PERCENT = 5, LEAST_TURNS = 1000, LONGEST_CALL = 200 };

static bool is_about(uint64_t count, uint64_t turns) {
    return turns && count >= turns - turns / 8 && count <= turns + turns / 8;
}

static bool yields(const Code *code) {
    return code->kind == FUNCTION_CODE && code->symbol && ends_with(code->symbol, "sched_yield");
}

/* Per stack; NULL where nothing spins. */
static uint64_t *count_turns(const Selection *selection) {
    const Profile *profile = selection->profile;
    bool *has_mark = allocate(profile->codes.count, sizeof *has_mark), any = false;
    array_each(block, &profile->blocks) if (block->spins) any = has_mark[block->code] = true;
    for (Id id = 0; id < profile->codes.count; id++)
        if (yields(&profile->codes.at[id])) any = has_mark[id] = true;
    uint64_t *turns = any ? allocate(profile->stacks.count, sizeof *turns) : NULL;
    for (Id id = any ? profile->stacks.count : 0; id--;) {
        const Stack *stack = &profile->stacks.at[id];
        if (has_mark[stack->code]) {
            if (yields(&profile->codes.at[stack->code]) && selection->self[id])
                turns[id] = stack->calls;
            each_tally(tally, &selection->costs, id) {
                if (selection->blocks.at[tally->block].spins && tally->count > turns[id])
                    turns[id] = tally->count;
            }
        }
        if (turns[id] < LEAST_TURNS) turns[id] = 0;
        if (stack->parent != NONE && is_about(stack->calls, turns[id]) &&
            turns[id] > turns[stack->parent])
            turns[stack->parent] = turns[id];
    }
    free(has_mark);
    return turns;
}

typedef struct {
    Cost total, most;
    Id stack, frame; /* of the costliest block that spins */
} Spinning;

static void add_loop(const Selection *selection, Id stack, uint64_t turns, Spinning *spinning) {
    each_tally(tally, &selection->costs, stack) {
        const Block *block = &selection->blocks.at[tally->block];
        if (!block->spins && !is_about(tally->count, turns)) continue;
        Cost cost = tally->count * block->weight;
        spinning->total += cost;
        if (cost > spinning->most && block->piece_count)
            *spinning = (Spinning){spinning->total, cost, stack,
                                   selection->pieces.at[block->first_piece].frame};
    }
}

static Spinning find_spinning(const Selection *selection) {
    const Profile *profile = selection->profile;
    Spinning spinning = {0};
    uint64_t *turns = count_turns(selection);
    if (!turns) return spinning;
    bool *inside = allocate(profile->stacks.count, sizeof *inside);
    for (Id id = 0; id < profile->stacks.count; id++) {
        const Stack *stack = &profile->stacks.at[id];
        inside[id] =
            stack->parent != NONE &&
            (inside[stack->parent] || (is_about(stack->calls, turns[stack->parent]) &&
                                       selection->inclusive[id] / LONGEST_CALL <= stack->calls));
        if (inside[id])
            spinning.total += selection->self[id];
        else if (turns[id])
            add_loop(selection, id, turns[id], &spinning);
    }
    free_each(turns, inside);
    return spinning;
}

static bool is_openmps(const Profile *profile, Id function) {
    const char *object = base_name(function_object_path(profile, function)),
               *name = profile->functions.at[function].name;
    return starts_with(object, "libgomp") || starts_with(object, "libomp") ||
           starts_with(object, "libiomp") || starts_with(name, "gomp_") || strstr(name, "__kmp_");
}

void advise_on_spinning(const Selection *selection, Names *names, Sentences *advice) {
    if (selection->event->measures != MEASURES_INSTRUCTIONS) return;
    Spinning spinning = find_spinning(selection);
    if (!spinning.most || percent_of(spinning.total, selection->total) < LARGE_PERCENT) return;
    Numeral share = percentage(spinning.total, selection->total);
    Id function = stack_function(selection->profile, spinning.stack);
    if (is_openmps(selection->profile, function)) {
        add_sentence(advice,
                     "%s of the instructions are idle OpenMP threads spinning, which varies from "
                     "run to run. Set OMP_WAIT_POLICY=passive, and no GOMP_SPINCOUNT or "
                     "KMP_BLOCKTIME.",
                     share.text);
        return;
    }
    Payers payers = payers_new(selection, frame_is_mine);
    Id payer = payer_of(&payers, spinning.stack, spinning.frame);
    payers_free(&payers);
    add_sentence(advice,
                 "%s of the instructions are spinning, most %s %s. Valgrind runs one thread at a "
                 "time, so that is overstated and varies from run to run. Let the thread block, "
                 "or --focus on the work.",
                 share.text, payer == NONE ? "in" : "at",
                 payer == NONE ? short_name(names, function)
                               : short_line(names, frame_own_line(selection, payer)));
}
