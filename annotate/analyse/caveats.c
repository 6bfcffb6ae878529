/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "analyse/caveats.h"

#include "util/number.h"

#include <inttypes.h>
#include <stdio.h>

#define ADD(caveats, ...)                                                                          \
    snprintf((caveats)->text[(caveats)->count++], sizeof *(caveats)->text, __VA_ARGS__)

uint64_t selected_samples(const Profile *profile) {
    array_each(event, &profile->events) if (event->samples) return selected_event(profile)->samples;
    return profile->samples;
}

Caveats profile_caveats(const Profile *profile) {
    Caveats caveats = {0};
    const Selection *selected = &profile->selected;
    const Event *event = selected_event(profile);
    Numeral shortened = percentage(selected->shortened, selected->total);
    if (profile->sampled)
        ADD(&caveats, "These figures are sampled, from %s samples at %" PRIu64 " Hz.",
            grouped(selected_samples(profile)).text, profile->frequency);
    if (profile->estimated)
        ADD(&caveats,
            "Stacks and own costs are estimated from a call graph; self costs are exact.");
    if (selected->shortened && profile->sampled)
        ADD(&caveats, "%s of the cost has stacks that were cut, shown under [cut].",
            shortened.text);
    else if (selected->shortened)
        ADD(&caveats,
            "%s of the cost has shortened stacks, shown under [shortened]; self costs are exact.",
            shortened.text);
    if (selected->filtered)
        ADD(&caveats, "The filters keep %s of the run, and shares are of that part.",
            percentage(selected->total, event->total).text);
    return caveats;
}
