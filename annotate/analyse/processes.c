/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "analyse/processes.h"

#include "analyse/recordings.h"
#include "util/text.h"

#include <inttypes.h>
#include <signal.h>

typedef struct {
    uint64_t user, system;
} Times;

/* What the notes say of one process, in whatever order its files were read. */
typedef struct {
    Process process;
    bool has_part, has_exited, has_followed_exec, is_unreaped, is_first;
    Times used, reaped_with;
} Facts;

typedef struct {
    ARRAY(Facts) facts;
    Map by_pid;
    uint64_t run; /* tells apart the processes of summed runs, which may share ids */
} Census;

static Facts *facts_of(Census *census, uint64_t pid) {
    Id id = map_intern(&census->by_pid, census->run + pid, census->facts.count);
    if (id == census->facts.count)
        array_push(&census->facts, (Facts){.process = {.pid = pid, .command = ""}});
    return &census->facts.at[id];
}

static Times read_times(const char *text) {
    char *rest;
    uint64_t user = strtoull(text, &rest, 10);
    return (Times){user, strtoull(rest, NULL, 10)};
}

/* Takes `exit N` or `signal N`, and returns what follows; else NULL. */
static const char *read_ending(Process *process, const char *text) {
    bool exited = starts_with(text, "exit ");
    if (!exited && !starts_with(text, "signal ")) return NULL;
    char *rest;
    int status = (int)strtol(strchr(text, ' '), &rest, 10);
    if (exited && !status && ended_badly(process)) return rest; /* an id that was used twice */
    process->ended = exited ? ENDED_EXIT : ENDED_SIGNAL;
    if (exited || status) process->status = status;
    return rest;
}

/* What flamegrind notes of the first process is in that process's own part. */
static void read_child(Census *census, const Part *part, const char *text) {
    char *how;
    Facts *facts = facts_of(census, strtoull(text, &how, 10));
    facts->process.is_child |= facts->process.pid != part->pid;
    how += *how == ' ';
    const char *times = read_ending(&facts->process, how);
    if (starts_with(how, "reaped 0")) times = how + strlen("reaped 0");
    facts->is_unreaped |= !times;
    facts->process.has_times |= times != NULL;
    if (times) facts->reaped_with = read_times(times);
}

static void read_note(Census *census, const Part *part, const Note *note) {
    if (strcmp(note->kind, "child") == 0) {
        read_child(census, part, note->text);
        return;
    }
    if (strcmp(note->kind, "first-process") == 0)
        facts_of(census, strtoull(note->text, NULL, 10))->is_first = true;
    Facts *facts = facts_of(census, part->pid);
    if (strcmp(note->kind, "ended") == 0) {
        facts->has_part = true;
        if (read_ending(&facts->process, note->text)) {
            facts->has_exited = true;
            facts->process.command = part->command;
        } else if (!facts->has_exited && !facts->process.unfollowed) {
            bool is_exec = starts_with(note->text, "exec ");
            facts->process.command = is_exec ? note->text + strlen("exec ") : part->command;
        }
    } else if (strcmp(note->kind, "used") == 0) {
        Times used = read_times(note->text);
        if (used.user + used.system > facts->used.user + facts->used.system) facts->used = used;
    }
    if (strcmp(note->kind, "exec-unfollowed") == 0) facts->process.unfollowed = note->text;
    facts->has_followed_exec |= strcmp(note->kind, "exec-followed") == 0;
}

static uint64_t excess(uint64_t total, uint64_t part) {
    return total > part ? total - part : 0;
}

static Process conclude(const Facts *facts) {
    Process process = facts->process;
    process.is_child &= !facts->is_first;
    if (facts->has_exited)
        process.coverage = COVERED_WHOLLY;
    else if (process.unfollowed)
        process.coverage = COVERED_UNTIL_EXEC;
    else if (facts->has_part && !facts->has_followed_exec && !process.has_times)
        process.coverage = COVERED_SO_FAR;
    else
        process.coverage = COVERED_NOT;
    if (process.coverage == COVERED_SO_FAR ||
        (process.coverage == COVERED_NOT && facts->is_unreaped && !process.has_times))
        process.ended = ENDED_NOT_YET;
    if (process.coverage != COVERED_WHOLLY) {
        process.unprofiled_user_us = excess(facts->reaped_with.user, facts->used.user);
        process.unprofiled_system_us = excess(facts->reaped_with.system, facts->used.system);
    }
    return process;
}

/* With --separate-threads, the run's name is in no file's, and the first thread's stands in. */
static bool names_run(const char *file, const char *run_name) {
    return *run_name && starts_with(file, run_name) &&
           (!file[strlen(run_name)] || strcmp(file + strlen(run_name), "-01") == 0);
}

static void read_part_notes(Census *census, const Part *part, const Note *first, const Note *end) {
    const char *file = "", *run_name = "";
    for (const Note *note = first; note < end; note++) {
        if (strcmp(note->kind, "file") == 0) file = note->text;
        if (strcmp(note->kind, "run-name") == 0) run_name = note->text;
    }
    census->run = hash_bytes(run_name, strlen(run_name));
    facts_of(census, part->pid)->process.stands_for_run |= names_run(file, run_name);
    for (const Note *note = first; note < end; note++) read_note(census, part, note);
}

Processes find_processes(const Profile *profile) {
    Census census = {0};
    Processes processes = {0};
    const Note *notes = profile->notes.at;
    for (size_t first = 0, end = 0; first < profile->notes.count; first = end) {
        while (end < profile->notes.count && notes[end].part == notes[first].part) end++;
        read_part_notes(&census, &profile->parts.at[notes[first].part], notes + first, notes + end);
    }
    array_each(facts, &census.facts) {
        if (facts->has_part || facts->is_unreaped || facts->process.has_times)
            array_push(&processes, conclude(facts));
    }
    array_free(&census.facts);
    map_free(&census.by_pid);
    return processes;
}

Numeral ending_words(const Process *process) {
    Numeral words = {"was still running"};
    const char *signal = process->ended == ENDED_SIGNAL ? sigabbrev_np(process->status) : NULL;
    if (process->ended == ENDED_UNKNOWN)
        words = (Numeral){"ended unseen"};
    else if (process->ended == ENDED_EXIT)
        snprintf(words.text, sizeof words.text, "exited with status %d", process->status);
    else if (signal && process->status)
        snprintf(words.text, sizeof words.text, "was killed by SIG%s", signal);
    else if (process->ended == ENDED_SIGNAL && process->status)
        snprintf(words.text, sizeof words.text, "was killed by signal %d", process->status);
    else if (process->ended == ENDED_SIGNAL)
        words = (Numeral){"was killed by a signal"};
    return words;
}

static bool was_killed_outright(const Process *process) {
    return process->ended == ENDED_SIGNAL && process->status == SIGKILL;
}

/* One sentence for the programs that were started, and one for their children. A signal is named
 * before an exit status. */
static void name_bad_endings(const Processes *processes, bool of_children, Sentences *advice) {
    const Process *worst = NULL;
    size_t count = 0, peers = 0;
    array_each(process, processes) {
        if (process->is_child != of_children) continue;
        peers++;
        if (!ended_badly(process)) continue;
        if (process->coverage == COVERED_NOT && was_killed_outright(process)) continue;
        if (!count++ || (worst->ended == ENDED_EXIT && process->ended == ENDED_SIGNAL))
            worst = process;
    }
    if (!worst) return;
    char others[64] = "";
    if (count > 1) snprintf(others, sizeof others, ", and %zu more did not exit with 0", count - 1);
    if (!of_children && peers == 1)
        add_sentence(advice, "The program %s, so it may not have done all its work.",
                     ending_words(worst).text);
    else
        add_sentence(advice, "%s %" PRIu64 "%s%.60s%s %s%s.",
                     of_children ? "Child process" : "Process", worst->pid,
                     *worst->command ? " (" : "", worst->command, *worst->command ? ")" : "",
                     ending_words(worst).text, others);
}

typedef enum { LIVES_ON, WAS_KILLED, IS_LOST, ABSENCES } Absence;

static void name_the_missing(const Processes *processes, Sentences *advice) {
    static const char *const endings[ABSENCES] = {
        [LIVES_ON] = "still running, so this profile leaves it out. Once it has ended, run "
                     "flamegrind_annotate for the whole run.",
        [WAS_KILLED] = "killed by SIGKILL, which leaves no profile, so its work is missing. Any "
                       "other signal leaves one.",
        [IS_LOST] =
            "part of this run, but its profile was not read, so its work is missing. Keep a "
            "run's files together, and name only the first.",
    };
    const Process *first[ABSENCES] = {0};
    size_t counts[ABSENCES] = {0};
    array_each(process, processes) {
        if (process->coverage != COVERED_NOT) continue;
        Absence absence = process->ended == ENDED_NOT_YET ? LIVES_ON
                          : was_killed_outright(process)  ? WAS_KILLED
                                                          : IS_LOST;
        if (!counts[absence]++) first[absence] = process;
    }
    for (Absence absence = 0; absence < ABSENCES; absence++) {
        char others[48] = "";
        if (counts[absence] > 1)
            snprintf(others, sizeof others, ", like %zu more,", counts[absence] - 1);
        if (first[absence])
            add_sentence(advice, "%s %" PRIu64 "%s was %s",
                         first[absence]->is_child ? "Child process" : "Process",
                         first[absence]->pid, others, endings[absence]);
    }
}

static bool ran_openmp_passively(const Profile *profile) {
    bool was_set = false;
    array_each(note, &profile->notes) was_set |= strcmp(note->kind, "openmp-passive") == 0;
    array_each(object, &profile->objects) {
        const char *name = base_name(object->path);
        if (starts_with(name, "libgomp") || starts_with(name, "libomp") ||
            starts_with(name, "libiomp"))
            return was_set;
    }
    if (!was_set) return false;
    /* The runtime may be linked statically. */
    array_each(function, &profile->functions) {
        if (starts_with(function->name, "GOMP_") || starts_with(function->name, "__kmpc_"))
            return true;
    }
    return false;
}

void advise_on_processes(const Profile *profile, Sentences *advice) {
    Processes processes = find_processes(profile);
    name_bad_endings(&processes, false, advice);
    /* A last part lists the children of the whole run, not those of its recording. */
    if (!is_only_recordings(profile)) {
        name_bad_endings(&processes, true, advice);
        name_the_missing(&processes, advice);
    }
    array_free(&processes);
    if (ran_openmp_passively(profile))
        add_sentence(advice, "OpenMP ran with OMP_WAIT_POLICY=passive, so that idle threads do not "
                             "spin. Set that variable yourself for another policy.");
}
