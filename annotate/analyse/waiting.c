/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "analyse/waiting.h"

#include "analyse/charge.h"
#include "util/number.h"

#include <string.h>
#include <sys/param.h>

/* About what a current processor does, without Valgrind. Waits shorter than the least are noise. */
enum { INSTRUCTIONS_PER_US = 4000, LEAST_WAIT_US = 50000 };

static uint64_t work_us(const Profile *profile) {
    const Event *work = main_event(profile);
    return work->measures == MEASURES_TIME ? work->total : work->total / INSTRUCTIONS_PER_US;
}

/* A thread that waits for another's work holds nothing up, so only time with no thread running
 * counts. Processes run side by side: their wall times overlap, and their CPU times add. */
static uint64_t idle_us(const Profile *profile, uint64_t waited) {
    uint64_t longest = 0, cpu = 0;
    Map processes = {0};
    uint64_t *walls = allocate(profile->parts.count, sizeof *walls);
    array_each(part, &profile->parts) {
        uint64_t *wall = &walls[map_intern(&processes, part->pid, processes.count)];
        *wall += part->wall_us;
        longest = MAX(longest, *wall);
        cpu += part->cpu_us;
    }
    map_free(&processes);
    free(walls);
    if (!longest || profile->threads.count == 1) return waited;
    /* A busy machine also makes wall time pass CPU time, so a small excess means nothing. */
    return longest > cpu + cpu / 2 ? MIN(waited, longest - cpu) : 0;
}

typedef struct {
    Id line; /* of your code, or NONE */
    Id function, caller;
    Cost cost;
} Wait;

/* Per stack, whether it waits for a thread or child to end, whose own time the profile has. */
static bool *find_joins(const Profile *profile) {
    static const char *const names[] = {"wait4", "waitpid", "waitid", "pthread_join",
                                        "pthread_clockjoin"};
    bool *joining = allocate(profile->codes.count, sizeof *joining),
         *joins = allocate(profile->stacks.count, sizeof *joins);
    for (Id code = 0; profile->threads.count > 1 && code < profile->codes.count; code++)
        for (size_t i = 0; i < COUNT_OF(names); i++)
            joining[code] |= strstr(profile->codes.at[code].symbol, names[i]) != NULL;
    for (Id id = 0; id < profile->stacks.count; id++) {
        const Stack *stack = &profile->stacks.at[id];
        joins[id] = joining[stack->code] || (stack->parent != NONE && joins[stack->parent]);
    }
    free(joining);
    return joins;
}

/* Adds all waiting but joins to `total`. */
static Wait longest_wait(const Selection *selection, const Event *event, Cost *total) {
    const Profile *profile = selection->profile;
    bool *joins = find_joins(profile);
    Payers payers = payers_new(selection, frame_is_mine);
    ARRAY(Wait) waits = {0};
    Map index = {0};
    array_reserve(&waits, 1);
    Wait longest = {0};
    for (Id stack = 0; stack < profile->stacks.count; stack++) {
        if (joins[stack]) continue;
        each_tally(tally, &event->costs, stack) {
            each_piece(piece, selection, tally->block) {
                Id payer = payer_of(&payers, stack, piece->frame);
                Wait wait = {payer == NONE ? NONE : frame_own_line(selection, payer),
                             stack_function(profile, stack), NONE, 0};
                Id fresh = waits.count,
                   id = map_intern(&index, key_pair(wait.line, wait.function), fresh);
                if (id == fresh) array_push(&waits, wait);
                waits.at[id].cost += tally->count * piece->weight;
                *total += tally->count * piece->weight;
                waits.at[id].caller = payer == NONE ? NONE : profile->frames.at[payer].function;
                if (waits.at[id].cost > longest.cost) longest = waits.at[id];
            }
        }
    }
    free(joins);
    array_free(&waits);
    map_free(&index);
    payers_free(&payers);
    return longest;
}

void advise_on_waiting(const Selection *selection, Names *names, Sentences *advice) {
    const Profile *profile = selection->profile;
    const Event *event = idle_event(profile);
    if (!event || selection->event->idle || selection->event != main_event(profile) ||
        selection->filtered)
        return;
    uint64_t work = work_us(profile);
    if (idle_us(profile, event->total) <= MAX(work, LEAST_WAIT_US)) return;
    Cost waited = 0;
    Wait wait = longest_wait(selection, event, &waited);
    if (idle_us(profile, waited) <= MAX(work, LEAST_WAIT_US)) return;
    char *place = wait.line == NONE
                      ? copy_string("")
                      : format_string(", from %s at %s", short_name(names, wait.caller),
                                      short_line(names, wait.line));
    add_sentence(advice,
                 "Waiting outweighs work: %s blocked, against %s%s of work. %s "
                 "of it is in %s%s. See --event=%s.",
                 duration(waited).text, profile->sampled ? "" : "about ", duration(work).text,
                 percentage(wait.cost, waited).text, brief_name(names, wait.function), place,
                 event->name);
    free(place);
}
