/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "analyse/recordings.h"

#include <string.h>

/* How many parts were written during a recording in that state, or in any if it is NULL. */
static size_t recorded_parts(const Profile *profile, const char *state) {
    size_t count = 0;
    array_each(note, &profile->notes) {
        count += strcmp(note->kind, "recording") == 0 && (!state || strcmp(note->text, state) == 0);
    }
    return count;
}

bool is_only_recordings(const Profile *profile) {
    return profile->parts.count && recorded_parts(profile, NULL) == profile->parts.count;
}

static unsigned long unread_forks(const Profile *profile) {
    unsigned long forks = 0;
    array_each(part, &profile->parts) {
        if (part->pid != profile->parts.at[0].pid) return 0;
    }
    array_each(note, &profile->notes) {
        if (strcmp(note->kind, "recording-forks") == 0) forks = strtoul(note->text, NULL, 10);
    }
    return forks;
}

void advise_on_recordings(const Profile *profile, Sentences *advice) {
    if (is_only_recordings(profile) && recorded_parts(profile, "dump") == profile->parts.count)
        add_sentence(advice, "A dump cut this recording. This is only what came after it; the rest "
                             "is in the dump's own profile.");
    if (recorded_parts(profile, "zero"))
        add_sentence(advice, "The costs were zeroed during the recording, so what it had until "
                             "then is missing.");
    unsigned long forks = unread_forks(profile);
    if (forks)
        add_sentence(advice,
                     "The program forked %lu %s during the recording. A child's work is left out: "
                     "it has a profile of its own.",
                     forks, forks == 1 ? "child" : "children");
}
