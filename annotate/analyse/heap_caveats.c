/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "analyse/heap_caveats.h"

#include <inttypes.h>
#include <string.h>

enum { NOTABLE_MAPPING = 4 << 20 };

/* The sums of the `heap` notes. */
typedef struct {
    uint64_t heaps, with_allocator, mapped;
} Coverage;

static bool is_same_dump(const Part *one, const Part *other) {
    return one->pid == other->pid && one->number == other->number &&
           strcmp(one->trigger, other->trigger) == 0;
}

static Coverage find_coverage(const Profile *profile) {
    Coverage coverage = {0};
    const Part *last = NULL;
    array_each(note, &profile->notes) {
        if (strcmp(note->kind, "heap") != 0) continue;
        const Part *part = &profile->parts.at[note->part];
        if (last && is_same_dump(last, part)) continue;
        char *rest;
        coverage.with_allocator += strtoull(note->text, &rest, 10);
        coverage.mapped += strtoull(rest, NULL, 10);
        coverage.heaps++;
        last = part;
    }
    return coverage;
}

void add_heap_caveats(Sentences *caveats, const Selection *selection) {
    const Event *event = selection->event;
    if (!event->option || strcmp(event->option, "--heap=yes") != 0) return;
    Coverage coverage = find_coverage(selection->profile);
    if (coverage.heaps && !coverage.with_allocator)
        add_sentence(caveats, "No allocator was recognised: the program allocates nothing, or has "
                              "one of its own, or is static and stripped of its symbols.");
    else if (coverage.mapped >= NOTABLE_MAPPING)
        add_sentence(caveats,
                     "The program also mapped %s for itself, outside any known allocator; what it "
                     "keeps there is not counted.",
                     byte_count(coverage.mapped).text);
    if (coverage.heaps > 1 && event_is_called(event, "peak"))
        add_sentence(caveats,
                     "This is the sum of the peaks of %" PRIu64
                     " processes or dumps, which need not have come at once.",
                     coverage.heaps);
}
