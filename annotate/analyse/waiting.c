/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "analyse/waiting.h"

#include "analyse/charge.h"
#include "util/number.h"

#include <stdio.h>
#include <string.h>
#include <sys/param.h>

/* About what a current processor does, without Valgrind. Waits shorter than the least are noise. */
enum { INSTRUCTIONS_PER_US = 4000, LEAST_WAIT_US = 50000 };

static uint64_t work_us(const Profile *profile) {
    const Event *work = main_event(profile);
    return work->measures == MEASURES_TIME ? work->total : work->total / INSTRUCTIONS_PER_US;
}

typedef struct {
    uint64_t wall, cpu, queued; /* the last is time spent ready to run, with no processor free */
    bool knows_queued;
} Clocks;

/* Processes run side by side: their wall times overlap, and their other times add. */
static Clocks read_clocks(const Profile *profile) {
    Clocks run = {0}, *each = allocate(profile->parts.count, sizeof *each);
    Map processes = {0};
    array_each(part, &profile->parts) {
        each[map_intern(&processes, part->pid, processes.count)].wall += part->wall_us;
        run.cpu += part->cpu_us;
    }
    array_each(note, &profile->notes) {
        if (strcmp(note->kind, "queued") != 0) continue;
        Clocks *process = &each[map_find(&processes, profile->parts.at[note->part].pid)];
        process->queued = MAX(process->queued, strtoull(note->text, NULL, 10));
        run.knows_queued = true;
    }
    for (size_t i = 0; i < processes.count; i++) {
        run.wall = MAX(run.wall, each[i].wall);
        run.queued += each[i].queued;
    }
    map_free(&processes);
    free(each);
    return run;
}

/* A thread that waits for another's work holds nothing up, so only time in which no thread ran or
 * was ready to run counts. With several threads a small excess means nothing: a virtual machine
 * loses time that no clock shows. */
static uint64_t idle_us(const Profile *profile, Clocks clocks, uint64_t waited) {
    bool alone = profile->threads.count == 1;
    if (!clocks.wall || (alone && !clocks.knows_queued)) return waited;
    uint64_t busy = clocks.cpu + clocks.queued;
    uint64_t margin = alone ? 0 : clocks.knows_queued ? busy / 5 : busy / 2;
    return clocks.wall > busy + margin ? MIN(waited, clocks.wall - busy) : 0;
}

typedef struct {
    Id line; /* of your code, or NONE */
    Id function, caller;
    Cost cost;
} Wait;

/* From the least telling to the most. A thread that waits for another is seldom the cause. */
typedef enum { FOR_END, FOR_THREAD, FOR_WORLD } Reason;

static Reason reason_of(const char *symbol) {
    static const char *const joins[] = {"wait4", "waitpid", "waitid", "pthread_join",
                                        "pthread_clockjoin"};
    static const char *const parks[] = {
        "futex",   "pthread_cond", "pthread_barrier", "sem_wait", "lll_lock_wait", "pause",
        "sigwait", "sigtimedwait", "sigsuspend",      "Condvar",  "park",          "gomp_"};
    for (size_t i = 0; i < COUNT_OF(joins); i++)
        if (strstr(symbol, joins[i])) return FOR_END;
    for (size_t i = 0; i < COUNT_OF(parks); i++)
        if (strstr(symbol, parks[i])) return FOR_THREAD;
    return FOR_WORLD;
}

/* Per stack. A join's time is that of the thread or child, which the profile has. */
static Reason *find_reasons(const Selection *selection) {
    const Profile *profile = selection->profile;
    Reason *of_code = allocate(profile->codes.count, sizeof *of_code),
           *of_stack = allocate(profile->stacks.count, sizeof *of_stack);
    for (Id id = 0; id < profile->codes.count; id++)
        of_code[id] =
            profile->threads.count > 1 ? reason_of(profile->codes.at[id].symbol) : FOR_WORLD;
    for (Id id = 0; id < profile->stacks.count; id++) {
        const Stack *stack = &profile->stacks.at[id];
        if (selection->mine[stack_function(profile, id)])
            of_stack[id] = FOR_WORLD;
        else
            of_stack[id] = MIN(of_code[stack->code],
                               stack->parent == NONE ? FOR_WORLD : of_stack[stack->parent]);
    }
    free(of_code);
    return of_stack;
}

/* Looks at the waiting whose reason is at least `least`, and sets `total` to its sum. */
static Wait longest_wait(const Selection *selection, const Event *event, Reason least,
                         Cost *total) {
    const Profile *profile = selection->profile;
    Reason *reasons = find_reasons(selection);
    *total = 0;
    Payers payers = payers_new(selection, frame_is_mine);
    ARRAY(Wait) waits = {0};
    Map index = {0};
    array_reserve(&waits, 1);
    Wait longest = {0};
    for (Id stack = 0; stack < profile->stacks.count; stack++) {
        if (reasons[stack] < least) continue;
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
    free(reasons);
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
    uint64_t work = work_us(profile), least = MAX(work, LEAST_WAIT_US);
    Clocks clocks = read_clocks(profile);
    uint64_t idle = idle_us(profile, clocks, event->total);
    if (idle <= least) return;
    Cost waited, with_threads;
    Wait wait = longest_wait(selection, event, FOR_WORLD, &waited);
    Wait of_threads = longest_wait(selection, event, FOR_THREAD, &with_threads);
    char more[100] = "";
    if (waited <= MAX(least, idle / 2)) {
        wait = of_threads;
        waited = with_threads;
    } else if (with_threads - waited > waited / 2) {
        snprintf(more, sizeof more, " Other threads were idle or waited for locks, %s in all.",
                 duration(with_threads - waited).text);
    }
    if (waited <= least) return;
    char *place = wait.line == NONE
                      ? copy_string("")
                      : format_string(", from %s at %s", short_name(names, wait.caller),
                                      short_line(names, wait.line));
    add_sentence(advice,
                 "Waiting outweighs work: %s blocked, against %s%s of work. %s "
                 "of it is in %s%s.%s See --event=%s.",
                 duration(MIN(waited, idle)).text, profile->sampled ? "" : "about ",
                 duration(work).text, percentage(wait.cost, waited).text,
                 brief_name(names, wait.function), place, more, event->name);
    free(place);
}
