// SPDX-License-Identifier: GPL-2.0-or-later
#include "sample/account.h"

Account account_open(Recording *recording, uint64_t now, uint64_t run_ns) {
    return (Account){recording, NONE, NONE, .until = now, .paid_ns = run_ns, .run_ns = run_ns};
}

static void advance(Account *account, Id spot, uint64_t now, bool blocked) {
    Stretch stretch = {account->until / 1000, now / 1000, account->recording->spots.at[spot].node,
                       blocked};
    recording_add_stretch(account->recording, account->track, stretch);
    account->until = now;
    account->last_spot = spot;
}

static void pay_group(Account *account, uint64_t ns) {
    for (unsigned i = 0; i < account->group_count; i++)
        account->recording->spots.at[account->group[i]].ns[EVENT_CPU] += ns / account->group_count;
    account->paid_ns += ns;
    account->group_count = 0;
}

static uint64_t unpaid(const Account *account, uint64_t run_ns) {
    return run_ns > account->paid_ns ? run_ns - account->paid_ns : 0;
}

void account_running(Account *account, Id spot, uint64_t now, uint64_t run_ns) {
    if (account->group_count == GROUP_SIZE) pay_group(account, unpaid(account, account->run_ns));
    if (run_ns && run_ns < account->run_ns) { // another thread has called exec, and taken its place
        pay_group(account, unpaid(account, account->run_ns));
        account->paid_ns = run_ns;
    }
    account->group[account->group_count++] = spot;
    // Where the kernel does not measure it, wall time stands in.
    account->run_ns = run_ns ? run_ns : account->run_ns + (now - account->until);
    account->samples++;
    recording_count_sample(account->recording, spot, EVENT_CPU);
    advance(account, spot, now, false);
}

void account_blocked(Account *account, Id spot, uint64_t now) {
    account->recording->spots.at[spot].ns[EVENT_WAIT] += now - account->until;
    account->samples++;
    recording_count_sample(account->recording, spot, EVENT_WAIT);
    advance(account, spot, now, true);
}

void account_queued(Account *account, uint64_t now) {
    if (account->last_spot != NONE) advance(account, account->last_spot, now, false);
}

void account_close(Account *account, Schedule last, bool ended, uint64_t period_ns) {
    uint64_t ns = unpaid(account, last.run_ns > account->run_ns ? last.run_ns : account->run_ns);
    if (ended && last.run_ns) {
        double on_cpu = (double)last.run_ns / (double)(last.run_ns + last.queued_ns);
        uint64_t expected = (uint64_t)(on_cpu * (double)(account->group_count * period_ns));
        if (expected > ns) ns = expected;
    }
    pay_group(account, ns);
}
