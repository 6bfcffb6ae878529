/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Work that was not profiled has no instruction count, only the CPU time that its parent was told.
 * That is held against the time which the counted instructions would take natively. For example, a
 * program of 400M instructions stands for 100 ms, so a helper that took 2 ms is let pass, and a
 * worker that took 50 ms is not. The kernel splits user from system time by ticks, and a child's
 * time includes unloading Valgrind, so a few milliseconds prove nothing. A wrapper is therefore
 * known by what it is, however quick its child. */
#include "compare/comparable.h"

#include "analyse/processes.h"
#include "util/text.h"

#include <inttypes.h>
#include <signal.h>

enum {
    INSTRUCTIONS_PER_US = 4000,
    MATERIAL_PERCENT = 10,
    NOISE_US = 10000,
    LOST_PROCESS_OVERHEAD_US = 100000, /* it ran under the tool, and wrote a profile */
    NOISE_OF_WAITING_US = 200000,
    COSTLIEST_WRAPPER = 5000000, /* bash starts in about a million instructions */
};

static const char *const run_names[SIDES] = {"the base", "the new run"};

/* Endings */

/* Whether a writer outlives its reader is a race, and the reader's own ending tells more. */
static bool is_telling(const Process *process) {
    if (!process->is_child) return process->ended != ENDED_UNKNOWN;
    return ended_badly(process) && !(process->ended == ENDED_SIGNAL && process->status == SIGPIPE);
}

static uint64_t ending_key(const Process *process) {
    return key_pair(2 * process->ended + process->is_child, (uint32_t)process->status);
}

static size_t count_alike(const Processes *processes, const Process *model) {
    size_t count = 0;
    array_each(process, processes) count += ending_key(process) == ending_key(model);
    return count;
}

static const Process *only_program(const Processes *processes) {
    const Process *only = NULL;
    array_each(process, processes) {
        if (process->is_child) continue;
        if (only) return NULL;
        only = process;
    }
    return only;
}

/* Clean exits and dumps may differ in number, as a pool's workers or a script's steps do. */
static char *different_endings(const Processes processes[SIDES]) {
    const Process *old = only_program(&processes[BEFORE]), *new = only_program(&processes[AFTER]);
    if (old && new &&is_telling(old) && is_telling(new) && ending_key(old) != ending_key(new))
        return format_string("the new run %s, but the base %s. Compare runs that end alike.",
                             ending_words(new).text, ending_words(old).text);
    for (Side side = SIDES; side-- > BEFORE;) {
        Map seen = {0};
        char *reason = NULL;
        array_each(process, &processes[side]) {
            if (!is_telling(process) || !ended_badly(process)) continue;
            if (map_find(&seen, ending_key(process)) != NONE) continue;
            map_put(&seen, ending_key(process), 0);
            size_t here = count_alike(&processes[side], process),
                   there = count_alike(&processes[!side], process);
            if (here <= there) continue;
            reason = format_string(
                "in %s, %s %" PRIu64 "%s%.60s%s %s. Processes that ended so: %zu there, and %zu in "
                "%s. Compare runs that end alike.",
                run_names[side], process->is_child ? "child process" : "process", process->pid,
                *process->command ? " (" : "", process->command, *process->command ? ")" : "",
                ending_words(process).text, here, there, run_names[!side]);
            break;
        }
        map_free(&seen);
        if (reason) return reason;
    }
    return NULL;
}

/* Work that is missing */

typedef struct {
    uint64_t counted_us; /* an estimate */
    uint64_t unfollowed_us, lost_us;
    const Process *unfollowed, *lost; /* of each kind, the costliest */
    const Process *untimed;           /* unfollowed, and nobody waited for it */
    const Process *unfinished;        /* profiled, and what it did is unknown */
} Gaps;

static const Process *costlier(const Process *known, const Process *other) {
    return known && known->unprofiled_user_us > other->unprofiled_user_us ? known : other;
}

/* Criterion asks this in every run, and loading gnuplot's libraries can outweigh a benchmark. */
static bool looks_for_gnuplot(const Process *process) {
    return process->is_child && strcmp(base_name(process->command), "gnuplot --version") == 0;
}

/* A dump's or a child's file stands for itself, and lacks nothing. */
static Gaps find_gaps(const Profile *profile, const Processes *processes) {
    Gaps gaps = {.counted_us = main_event(profile)->total / INSTRUCTIONS_PER_US};
    bool is_whole_run = false;
    array_each(process, processes) is_whole_run |= process->stands_for_run;
    array_each(process, processes) {
        uint64_t user_us = process->unprofiled_user_us;
        if (process->coverage == COVERED_UNTIL_EXEC) {
            if (looks_for_gnuplot(process)) continue;
            gaps.unfollowed = costlier(gaps.unfollowed, process);
            gaps.unfollowed_us += user_us;
            if (!process->has_times && (!gaps.untimed || !process->is_child))
                gaps.untimed = process;
        } else if (process->coverage == COVERED_NOT && is_whole_run) {
            gaps.lost = costlier(gaps.lost, process);
            if (user_us > LOST_PROCESS_OVERHEAD_US) gaps.lost_us += user_us;
            if (!process->has_times || !process->is_child) gaps.unfinished = process;
        }
    }
    return gaps;
}

static bool is_material(uint64_t part, uint64_t rest) {
    return percent_of(part, part + rest) >= MATERIAL_PERCENT;
}

static bool ran_only_system_programs(const Selection *selection) {
    const Profile *profile = selection->profile;
    for (Id file = 0; file < profile->files.count; file++)
        if (selection->own_files[file]) return false;
    array_each(object, &profile->objects) {
        if (object->executable && !is_system_path(object->path)) return false;
    }
    return true;
}

/* A shell that does little, or an interpreter that starts a program of the user's. */
static bool is_wrapper(const Selection *selection, const Processes *processes, const Gaps *gaps) {
    if (!ran_only_system_programs(selection)) return false;
    if (main_event(selection->profile)->total <= COSTLIEST_WRAPPER) return true;
    uint64_t own_programs_us = 0;
    array_each(process, processes) {
        if (process->unfollowed && !is_system_path(process->unfollowed))
            own_programs_us += process->unprofiled_user_us + process->unprofiled_system_us;
    }
    return is_material(own_programs_us, gaps->counted_us);
}

/* A child that nobody reaped mattered only if the run waited for something. */
static bool may_have_waited_for(const Profile *profile, const Gaps *gaps) {
    const Event *idle = idle_event(profile);
    if (!gaps->untimed) return false;
    return !gaps->untimed->is_child || (idle && idle->total > NOISE_OF_WAITING_US &&
                                        is_material(idle->total, gaps->counted_us));
}

/* A small share may still have grown by more than the limit allows the whole run. */
static bool outgrew_limit(const Gaps *gaps, const Gaps *base, double limit) {
    return limit >= 0 && gaps->unfollowed_us > 2 * base->unfollowed_us + NOISE_US &&
           percent_of(gaps->unfollowed_us - base->unfollowed_us, base->counted_us) > limit;
}

static char *unfollowed_work(const Report *report, const Processes *processes, const Gaps *gaps,
                             const Gaps *base, Side side) {
    static const char cure[] =
        "Record both runs with --trace-children=yes, or profile that program "
        "directly.";
    if (!gaps->unfollowed) return NULL;
    const char *program = gaps->unfollowed->unfollowed;
    if (is_wrapper(report->selection, processes, gaps))
        return format_string("%s is of a wrapper alone, and leaves out %s, which it ran. %s",
                             run_names[side], program, cure);
    if ((gaps->unfollowed_us > NOISE_US && is_material(gaps->unfollowed_us, gaps->counted_us)) ||
        (base && outgrew_limit(gaps, base, report->options->fail_above)))
        return format_string("%s leaves out %s of CPU time in programs that it ran, such as %s. %s",
                             run_names[side], duration(gaps->unfollowed_us).text, program, cure);
    if (may_have_waited_for(report->profile, gaps))
        return format_string("%s leaves out %s, which did an unknown share of the work. %s",
                             run_names[side], gaps->untimed->unfollowed, cure);
    return NULL;
}

/* The instructions of all processes but the first. */
static Cost cost_of_children(const Profile *profile) {
    bool *is_childs = allocate(profile->codes.count, sizeof *is_childs),
         *inside = allocate(profile->stacks.count, sizeof *inside);
    array_each(thread, &profile->threads) is_childs[thread->code] =
        thread->pid != profile->parts.at[0].pid;
    Cost cost = 0;
    for (Id id = 0; id < profile->stacks.count; id++) {
        const Stack *stack = &profile->stacks.at[id];
        inside[id] = stack->parent == NONE ? is_childs[stack->code] : inside[stack->parent];
        if (inside[id])
            each_tally(tally, &main_event(profile)->costs, id) cost +=
                tally->count * profile->blocks.at[tally->block].weight;
    }
    free_each(is_childs, inside);
    return cost;
}

/* Time is too coarse for a quick child, but the other run may have counted it. */
static char *followed_only_there(const Gaps *gaps, const Profile *other, Side side) {
    if (!gaps->unfollowed) return NULL;
    bool followed = false;
    array_each(note, &other->notes) followed |= strcmp(note->kind, "exec-followed") == 0;
    array_each(note, &other->notes) followed &= strcmp(note->kind, "exec-unfollowed") != 0;
    Cost theirs = followed ? cost_of_children(other) : 0;
    if (!theirs || !is_material(theirs, main_event(other)->total - theirs)) return NULL;
    return format_string("%s leaves out %s, but %s counts its children. Record both runs with "
                         "--trace-children=yes.",
                         run_names[side], gaps->unfollowed->unfollowed, run_names[!side]);
}

/* The other run shows what such children do, where it has them. */
static char *lost_work(const Report *report, const Gaps *gaps, const Profile *other, Side side) {
    const Process *lost = gaps->unfinished ? gaps->unfinished : gaps->lost;
    if (!lost) return NULL;
    Cost theirs = cost_of_children(other);
    bool is_slight_parent = main_event(report->profile)->total <= COSTLIEST_WRAPPER &&
                            ran_only_system_programs(report->selection);
    if (!gaps->unfinished && !is_slight_parent && !is_material(gaps->lost_us, gaps->counted_us) &&
        !is_material(theirs, main_event(other)->total - theirs))
        return NULL;
    const char *why = "whose profile was not read. Keep all of a run's files together, NAME*, and "
                      "name only the first.";
    if (lost->ended == ENDED_NOT_YET)
        why = "which was still running. Let the program wait for it, or compare once it has ended.";
    else if (lost->ended == ENDED_SIGNAL && lost->status == SIGKILL)
        why = "which SIGKILL ended. End it with another signal, which leaves a profile.";
    return format_string("%s lacks the work of process %" PRIu64 ", %s", run_names[side], lost->pid,
                         why);
}

static const char *simulated_caches(const Profile *profile) {
    array_each(note, &profile->notes) if (strcmp(note->kind, "caches") == 0) return note->text;
    return NULL;
}

static char *different_caches(const Comparison *comparison) {
    const char *before = simulated_caches(comparison->side[BEFORE]->profile),
               *after = simulated_caches(comparison->side[AFTER]->profile);
    const Event *event = comparison->side[AFTER]->selection->event;
    bool matters = event->is_estimate ||
                   (event->option && strcmp(event->option, option_that_records("D1mr")) == 0);
    if (!matters || !before || !after || strcmp(before, after) == 0) return NULL;
    return format_string("the new run simulated other caches than the base. Record it with %.100s.",
                         before);
}

/* Profiles with no such note are older than the port to arm64, or another tool's. */
static const char *architecture_of(const Profile *profile) {
    array_each(note,
               &profile->notes) if (strcmp(note->kind, "architecture") == 0) return note->text;
    return profile->inputs.at[0].foreign ? NULL : "amd64";
}

static char *different_architectures(const Comparison *comparison) {
    const char *before = architecture_of(comparison->side[BEFORE]->profile),
               *after = architecture_of(comparison->side[AFTER]->profile);
    if (!before || !after || strcmp(before, after) == 0) return NULL;
    return format_string("the base ran on %.20s and the new run on %.20s. Keep a base for each.",
                         before, after);
}

/* Summed with profiles that lack it, an event covers only part of the work. */
static char *partly_recorded(const Report *report, Side side) {
    const Event *event = report->selection->event;
    if (!event->option || event->parts >= main_event(report->profile)->parts) return NULL;
    return format_string("only part of %s was recorded with %s. Record all of it so.",
                         run_names[side], event->option);
}

char *why_incomparable(const Comparison *comparison) {
    Processes processes[SIDES];
    Gaps gaps[SIDES];
    for (Side side = BEFORE; side < SIDES; side++) {
        processes[side] = find_processes(comparison->side[side]->profile);
        gaps[side] = find_gaps(comparison->side[side]->profile, &processes[side]);
    }
    bool both_record = processes[BEFORE].count && processes[AFTER].count;
    char *reason = both_record ? different_endings(processes) : NULL;
    if (!reason) reason = different_architectures(comparison);
    if (!reason) reason = different_caches(comparison);
    for (Side side = SIDES; !reason && side-- > BEFORE;) {
        const Report *report = comparison->side[side];
        const Gaps *base = side == AFTER && both_record ? &gaps[BEFORE] : NULL;
        reason = unfollowed_work(report, &processes[side], &gaps[side], base, side);
        const Profile *other = comparison->side[!side]->profile;
        if (!reason) reason = followed_only_there(&gaps[side], other, side);
        if (!reason) reason = partly_recorded(report, side);
        if (!reason) reason = lost_work(report, &gaps[side], other, side);
    }
    array_free(&processes[BEFORE]);
    array_free(&processes[AFTER]);
    return reason;
}
