/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "analyse/caveats.h"

#include "analyse/abridge.h"
#include "analyse/heap_caveats.h"
#include "util/number.h"
#include "util/text.h"

#include <inttypes.h>
#include <stdio.h>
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

/* Per function, the cost of its outermost stacks and all below them. The caller frees it. */
static Cost *costs_with_callees(const Selection *selection) {
    const Profile *profile = selection->profile;
    Cost *below = allocate(profile->stacks.count, sizeof *below);
    Cost *costs = allocate(profile->functions.count, sizeof *costs);
    for (Id id = profile->stacks.count; id--;) {
        Id parent = profile->stacks.at[id].parent, function = stack_function(profile, id);
        below[id] += selection->self[id];
        if (parent != NONE) below[parent] += below[id];
        if (parent == NONE || stack_function(profile, parent) != function)
            costs[function] += below[id];
    }
    free(below);
    return costs;
}

static char *shown_name(const char *name, const char *rival) {
    char *bare = bare_name(name), *other = bare_name(rival);
    char *shown = strcmp(bare, other) == 0 ? name_with_types(name, 2, false) : copy_string(bare);
    free_each(bare, other);
    return shown;
}

static void add_aliases(Sentences *caveats, const Function *function) {
    size_t count = 0;
    for (const char *at = function->aliases; *at; at++) count += *at == '\n';
    char *first = format_string("%.*s", (int)strcspn(function->aliases, "\n"), function->aliases);
    char *name = shown_name(function->name, first), *alias = shown_name(first, function->name);
    char more[40] = "";
    if (count > 1) snprintf(more, sizeof more, " and %zu more", count - 1);
    add_sentence(caveats, "%s shares its machine code with %s%s; %s.", name, alias, more,
                 function->ambiguous ? "its figures include calls that may have meant either"
                                     : "each call is shown under the one that it names");
    free_each(first, name, alias);
}

static bool ends_alike(const char *name, const char *other) {
    char *bare = bare_name(name), *bare_other = bare_name(other);
    const char *last = strrchr(bare, ':');
    bool alike = last && ends_with(bare_other, last);
    free_each(bare, bare_other);
    return alike;
}

/* To take a library's `u64::fmt` for its `usize::fmt` misleads little. */
static bool is_folding_notable(const Selection *selection, Id id, Cost cost) {
    enum { LEAST_PART = 20, LEAST_PART_OF_NAMESAKES = 4 };
    if (cost <= selection->total / LEAST_PART) return false;
    if (selection->mine[id] || cost > selection->total / LEAST_PART_OF_NAMESAKES) return true;
    const Function *function = &selection->profile->functions.at[id];
    bool alike = true;
    for (const char *at = function->aliases; alike && *at; at = strchr(at, '\n') + 1) {
        char *alias = format_string("%.*s", (int)strcspn(at, "\n"), at);
        alike = ends_alike(function->name, alias);
        free(alias);
    }
    return !alike;
}

/* Speaks of the costliest few functions that share their code. */
static void add_folding(Sentences *caveats, const Selection *selection) {
    enum { MOST_NAMED = 2 };
    const Profile *profile = selection->profile;
    Cost *costs = NULL;
    for (int named = 0; named < MOST_NAMED; named++) {
        Id best = NONE;
        for (Id id = 0; id < profile->functions.count; id++) {
            const Function *function = &profile->functions.at[id];
            if (!function->aliases || !(function->ambiguous || selection->mine[id])) continue;
            if (!costs) costs = costs_with_callees(selection);
            if ((best == NONE || costs[id] > costs[best]) &&
                is_folding_notable(selection, id, costs[id]))
                best = id;
        }
        if (best == NONE) break;
        add_aliases(caveats, &profile->functions.at[best]);
        costs[best] = 0;
    }
    free(costs);
}

static void add_sampling(Sentences *caveats, const Selection *selection) {
    const Profile *profile = selection->profile;
    char rates[48] = "";
    if (profile->least_frequency != profile->frequency)
        snprintf(rates, sizeof rates, "rates from %" PRIu64 " to ", profile->least_frequency);
    uint64_t samples = selected_samples(selection);
    add_sentence(caveats, "These figures are sampled, from %s sample%s at %s%" PRIu64 " Hz.",
                 grouped(samples).text, samples == 1 ? "" : "s", rates, profile->frequency);
}

static const char *sign_of(int64_t amount) {
    return amount < 0 ? "-" : "";
}

static Numeral size_of(int64_t amount) {
    return grouped(amount < 0 ? -(uint64_t)amount : (uint64_t)amount);
}

/* One sentence for each kind. False if the self costs are not the file's. */
static bool add_doubts(Sentences *caveats, const Selection *selection) {
    const Profile *profile = selection->profile;
    const Doubt *summary = NULL, *unnamed = NULL;
    uint64_t negative = 0;
    array_each(doubt, &profile->doubts) {
        if (doubt->event != NONE && &profile->events.at[doubt->event] != selection->event) continue;
        if (doubt->kind == DOUBT_NEGATIVE) negative += (uint64_t)doubt->amount;
        if (doubt->kind == DOUBT_SUMMARY && !summary) summary = doubt;
        if (doubt->kind == DOUBT_UNNAMED && !unnamed) unnamed = doubt;
    }
    int64_t net = (int64_t)(selection->event->total - negative);
    if (negative)
        add_sentence(caveats,
                     "Negative costs, -%s in all, are counted as 0; with them the total is %s%s.",
                     grouped(negative).text, sign_of(net), size_of(net).text);
    if (summary)
        add_sentence(caveats,
                     "The \"summary:\" line of %s says %s%s, but its costs add up to %s%s; the "
                     "figures are of those costs.",
                     base_name(profile->inputs.at[summary->input].path), sign_of(summary->amount),
                     size_of(summary->amount).text, sign_of(summary->sum),
                     size_of(summary->sum).text);
    if (unnamed)
        add_sentence(caveats, "%s never names some of its functions; they are shown by number.",
                     base_name(profile->inputs.at[unnamed->input].path));
    return !negative;
}

Sentences find_caveats(const Selection *selection) {
    const Profile *profile = selection->profile;
    Sentences caveats = {0};

    const Event *event = selection->event;
    Numeral shortened = percentage(selection->shortened, selection->total);
    if (profile->sampled) add_sampling(&caveats, selection);
    Cost unseen = selected_unseen(selection);
    if (unseen)
        add_sentence(&caveats,
                     "%s of the CPU time, shown as [unseen], is in no sample: it went to threads "
                     "or children that were too short-lived, or could not be traced.",
                     percentage(unseen, selection->total).text);
    if (event->is_estimate)
        add_sentence(&caveats, "Cycles are an estimate, from a model of a typical processor.");
    if (event->option && event->parts < main_event(profile)->parts)
        add_sentence(&caveats,
                     "Only %zu of the %zu profiles were recorded with %s; the others count as 0.",
                     event->parts, main_event(profile)->parts, event->option);
    bool exact = add_doubts(&caveats, selection);
    if (profile->estimated)
        add_sentence(&caveats, "Stacks and own costs are estimated from a call graph%s.",
                     exact ? "; self costs are exact" : "");
    if (selection->shortened && profile->sampled)
        add_sentence(&caveats, "%s of the cost has stacks that were cut, shown under [cut].",
                     shortened.text);
    else if (selection->shortened)
        add_sentence(
            &caveats,
            "%s of the cost has shortened stacks, shown under [shortened]; self costs are exact.",
            shortened.text);
    add_folding(&caveats, selection);
    add_heap_caveats(&caveats, selection);
    if (selection->filtered)
        add_sentence(&caveats, "The filters keep %s of the run, and shares are of that part.",
                     percentage(selection->total, event->total).text);
    return caveats;
}
