/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "analyse/causes.h"

#include "util/text.h"

#include <math.h>

typedef enum { MEMORY, FETCH, BRANCHES, DIVISION, ROOT, ATOMIC, SYSTEM, BULK, CAUSES } Cause;

static const struct {
    const char *event, *words;
} known_causes[CAUSES] = {
    [MEMORY] = {"memory-cycles", "waiting for memory"},
    [FETCH] = {"fetch-cycles", "waiting for its code to be fetched"},
    [BRANCHES] = {"branch-cycles", NULL},
    [DIVISION] = {"division-cycles", "in division"},
    [ROOT] = {"root-cycles", "in square roots"},
    [ATOMIC] = {"atomic-cycles", "in atomic instructions"},
    [SYSTEM] = {"syscall-cycles", "entering the kernel"},
    [BULK] = {"rep-cycles", "copying or filling memory"},
};

/* In percent: of a line's cycles, and of a branch's executions. */
static const double LEAST_CAUSE = 15, LEAST_MISPREDICTED = 1;

/* Conditional and indirect. */
enum { BRANCH_KINDS = 2 };
static const char *const branch_events[BRANCH_KINDS][2] = {{"Bc", "Bcm"}, {"Bi", "Bim"}};

struct Causes {
    Cost *cycles, *of[CAUSES];
    Cost *branches[BRANCH_KINDS], *misses[BRANCH_KINDS]; /* of the troublesome branches */
};

static Cost *costs_of(const Profile *profile, const Filters *filters, const char *event,
                      Breakdown by) {
    Error unused;
    const Selection *selection = selection_of_event(profile, *filters, event, &unused);
    Cost *costs = selection ? break_down(selection, by) : NULL;
    selection_free(selection);
    return costs;
}

/* What each branch instruction did. Under --focus, several blocks may stand for one. */
typedef struct {
    Cost runs, misses;
} Record;

typedef struct {
    Map index;
    ARRAY(Record) list;
} Records;

static Record *record_of(Records *records, const Block *block) {
    Id fresh = records->list.count,
       id = map_intern(&records->index, key_pair(block->code, (uint32_t)block->offset), fresh);
    if (id == fresh) array_push(&records->list, (Record){0});
    return &records->list.at[id];
}

static void add_to_records(Records *records, const Selection *selection, bool are_misses) {
    Cost *counts = allocate(selection->blocks.count, sizeof *counts);
    array_each(tally, &selection->costs.tallies) counts[tally->block] += tally->count;
    for (Id block = 0; block < selection->blocks.count; block++) {
        if (!counts[block]) continue;
        Record *record = record_of(records, &selection->blocks.at[block]);
        *(are_misses ? &record->misses : &record->runs) += counts[block];
    }
    free(counts);
}

/* A loop's own branch, which is nearly always right, would water down the rate of the one in it. */
static Cost *troublesome_part(const Selection *selection, const Records *records, Breakdown by) {
    bool *kept = allocate(selection->blocks.count, sizeof *kept);
    for (Id id = 0; id < selection->blocks.count; id++) {
        const Block *block = &selection->blocks.at[id];
        Id known = map_find(&records->index, key_pair(block->code, (uint32_t)block->offset));
        const Record *record = known == NONE ? NULL : &records->list.at[known];
        kept[id] = record && percent_of(record->misses, record->runs) >= LEAST_MISPREDICTED;
    }
    Cost *costs = break_down_blocks(selection, kept, by);
    free(kept);
    return costs;
}

static bool find_rates(Causes *causes, const Profile *profile, const Filters *filters, int kind,
                       Breakdown by) {
    Error unused;
    const Selection *all = selection_of_event(profile, *filters, branch_events[kind][0], &unused),
                    *wrong = selection_of_event(profile, *filters, branch_events[kind][1], &unused);
    if (all && wrong) {
        Records records = {0};
        add_to_records(&records, all, false);
        add_to_records(&records, wrong, true);
        causes->branches[kind] = troublesome_part(all, &records, by);
        causes->misses[kind] = troublesome_part(wrong, &records, by);
        map_free(&records.index);
        array_free(&records.list);
    }
    selection_free(all);
    selection_free(wrong);
    return causes->misses[kind];
}

Causes *causes_new(const Profile *profile, const Filters *filters, Breakdown by) {
    Causes *causes = allocate(1, sizeof *causes);
    bool is_whole = (causes->cycles = costs_of(profile, filters, "cycles", by));
    for (Cause cause = 0; is_whole && cause < CAUSES; cause++)
        is_whole = (causes->of[cause] = costs_of(profile, filters, known_causes[cause].event, by));
    for (int kind = 0; is_whole && kind < BRANCH_KINDS; kind++)
        is_whole = find_rates(causes, profile, filters, kind, by);
    if (is_whole) return causes;
    causes_free(causes);
    return NULL;
}

void causes_free(Causes *causes) {
    if (!causes) return;
    for (Cause cause = 0; cause < CAUSES; cause++) free(causes->of[cause]);
    for (int kind = 0; kind < BRANCH_KINDS; kind++)
        free_each(causes->branches[kind], causes->misses[kind]);
    free_each(causes->cycles, causes);
}

static char *cause_in_words(const Causes *causes, Cause cause, Id id) {
    double share = percent_of(causes->of[cause][id], causes->cycles[id]);
    if (cause != BRANCHES) return format_string("%.0f%% %s", share, known_causes[cause].words);
    double misses = (double)causes->misses[0][id] + (double)causes->misses[1][id],
           branches = (double)causes->branches[0][id] + (double)causes->branches[1][id];
    if (!misses) return format_string("%.0f%% lost to mispredicted branches", share);
    if (misses > 0.6 * branches)
        return format_string("mispredicted %.0f branches in 10, for %.0f%%", 10 * misses / branches,
                             share);
    return format_string("mispredicted 1 branch in %.0f, for %.0f%%", round(branches / misses),
                         share);
}

char *causes_in_words(const Causes *causes, Id id) {
    char *text = NULL;
    bool is_said[CAUSES] = {0};
    for (;;) {
        Cause next = CAUSES;
        for (Cause cause = 0; cause < CAUSES; cause++)
            if (!is_said[cause] && (next == CAUSES || causes->of[cause][id] > causes->of[next][id]))
                next = cause;
        if (next == CAUSES || percent_of(causes->of[next][id], causes->cycles[id]) < LEAST_CAUSE)
            return text;
        is_said[next] = true;
        char *words = cause_in_words(causes, next, id),
             *longer = format_string("%s%s%s", text ? text : "", text ? "; " : "", words);
        free_each(words, text);
        text = longer;
    }
}
