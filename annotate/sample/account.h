// SPDX-License-Identifier: GPL-2.0-or-later
// Turns one thread's samples into costs.
//
// A blocked sample costs the wall time since the sample before it. Running samples are taken in
// groups, which share equally the CPU time that the kernel measured meanwhile. So time spent queued
// for a CPU is not CPU time, and a sample's cost does not depend on what ran just before it.
#ifndef SAMPLE_ACCOUNT_H
#define SAMPLE_ACCOUNT_H

#include "os/procfs.h"
#include "sample/recording.h"

enum { GROUP_SIZE = 16 };

// Times are nanoseconds since sampling began.
typedef struct {
    Recording *recording;
    Id track, last_spot; // NONE before the first sample
    uint64_t samples;
    uint64_t until;   // the timeline and waiting are settled up to here
    uint64_t paid_ns; // the CPU time that is settled
    uint64_t run_ns;  // the CPU time at the group's last sample
    Id group[GROUP_SIZE];
    unsigned group_count;
} Account;

// `run_ns` is the CPU time that the thread used before `now`.
Account account_open(Recording *recording, uint64_t now, uint64_t run_ns);

void account_running(Account *account, Id spot, uint64_t now, uint64_t run_ns);
void account_blocked(Account *account, Id spot, uint64_t now);

// The thread has been queued for a CPU since its last sample.
void account_queued(Account *account, uint64_t now);

// Settles the last group by the thread's last known schedule. Where that is not final, because the
// thread has `ended`, each sample costs at least its share of `period_ns`.
void account_close(Account *account, Schedule last, bool ended, uint64_t period_ns);

#endif
