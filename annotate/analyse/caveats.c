/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "analyse/caveats.h"

#include "util/number.h"

#include <inttypes.h>
#include <string.h>

uint64_t selected_samples(const Selection *selection) {
    array_each(event,
               &selection->profile->events) if (event->samples) return selection->event->samples;
    return selection->profile->samples;
}

Cost selected_unseen(const Selection *selection) {
    const Profile *profile = selection->profile;
    Cost unseen = 0;
    for (Id id = 0; profile->sampled && id < profile->stacks.count; id++) {
        Id object = profile->codes.at[profile->stacks.at[id].code].object;
        if (object != NONE && strcmp(profile->objects.at[object].path, "[unseen]") == 0)
            unseen += selection->self[id];
    }
    return unseen;
}

Sentences find_caveats(const Selection *selection) {
    const Profile *profile = selection->profile;
    Sentences caveats = {0};

    const Event *event = selection->event;
    Numeral shortened = percentage(selection->shortened, selection->total);
    if (profile->sampled)
        add_sentence(&caveats, "These figures are sampled, from %s samples at %" PRIu64 " Hz.",
                     grouped(selected_samples(selection)).text, profile->frequency);
    Cost unseen = selected_unseen(selection);
    if (unseen)
        add_sentence(&caveats,
                     "%s of the CPU time, shown as [unseen], is in no sample: it went to threads "
                     "or children that were too short-lived, or could not be traced.",
                     percentage(unseen, selection->total).text);
    if (profile->estimated)
        add_sentence(&caveats,
                     "Stacks and own costs are estimated from a call graph; self costs are exact.");
    if (selection->shortened && profile->sampled)
        add_sentence(&caveats, "%s of the cost has stacks that were cut, shown under [cut].",
                     shortened.text);
    else if (selection->shortened)
        add_sentence(
            &caveats,
            "%s of the cost has shortened stacks, shown under [shortened]; self costs are exact.",
            shortened.text);
    if (selection->filtered)
        add_sentence(&caveats, "The filters keep %s of the run, and shares are of that part.",
                     percentage(selection->total, event->total).text);
    return caveats;
}
