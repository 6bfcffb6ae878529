/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The processes of a counted run: how each ended, and what the profile does not hold of it. A
 * profile from a release that made no such notes, or from another tool, has none. */
#ifndef FLAMEGRIND_ANALYSE_PROCESSES_H
#define FLAMEGRIND_ANALYSE_PROCESSES_H

#include "analyse/selection.h"

typedef enum { ENDED_UNKNOWN, ENDED_EXIT, ENDED_SIGNAL, ENDED_NOT_YET } Ended;

typedef enum {
    COVERED_WHOLLY,
    COVERED_UNTIL_EXEC, /* it went on to a program that was not followed */
    COVERED_SO_FAR,     /* these are dumps or a snapshot, without the last stretch */
    COVERED_NOT,        /* it is known only from its parent, or a followed exec left nothing */
} Coverage;

typedef struct {
    uint64_t pid;
    const char *command; /* the last that is known, or empty */
    bool is_child;       /* of another process whose profile was read */
    bool
        stands_for_run; /* its file is the one that names the run, so all the others are expected */
    const char *unfollowed; /* the path of the program that it went on to unprofiled, or NULL */
    Ended ended;
    int status; /* of the exit, or the signal's number, which is 0 if unknown */
    Coverage coverage;
    /* The CPU time that no profile covers, its children's included. It is known only for a process
     * that a profiled parent, or flamegrind, waited for. */
    bool has_times;
    uint64_t unprofiled_user_us, unprofiled_system_us;
} Process;

typedef ARRAY(Process) Processes;

/* In order of first mention, so that of the profile's first part comes first. */
Processes find_processes(const Profile *profile);

static inline bool ended_badly(const Process *process) {
    return process->ended == ENDED_SIGNAL || (process->ended == ENDED_EXIT && process->status);
}

/* "exited with status 3", "was killed by SIGSEGV" or "was still running". */
Numeral ending_words(const Process *process);

/* Says which processes did not exit with 0, names those whose work is missing though it was meant
 * to be profiled, and says where flamegrind changed how OpenMP waits. */
void advise_on_processes(const Profile *profile, Sentences *advice);

#endif
