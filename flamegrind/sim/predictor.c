/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "sim/predictor.h"

enum { BRANCH_BITS = 15, ENTRY_BITS = 13, TABLES = 3, STEADY_AFTER = 64, MOST_TRUST = 3 };
#define UNSTEADY UINT64_MAX
#define SCATTER 0x9E3779B97F4A7C15u

/* An outcome is remembered by a hash of it. */
typedef struct Guess {
    uint16_t outcome;
    uint16_t trust : 2, tag : 14;
} Guess;

typedef struct Branch {
    uint64_t steady;
    Guess usual;
    uint16_t latest, streak;
} Branch;

/* A history moves up this many bits for each branch, and so forgets it after 64 bits. */
static const unsigned history_steps[TABLES] = {10, 3, 1};

static struct {
    uint64_t histories[TABLES];
    Branch branches[1 << BRANCH_BITS];
    Guess tables[TABLES][1 << ENTRY_BITS];
} * predictor;

void predictor_start(void) {
    predictor = host_allocate(sizeof *predictor);
}

/* Branches in the same 64 KiB of code share no entry. */
static Branch *branch_at(Address address) {
    return &predictor->branches[((address >> 1) + (address >> 16) * 40503) % (1 << BRANCH_BITS)];
}

const uint64_t *predictor_steady(Address branch) {
    return &branch_at(branch)->steady;
}

static inline void learn(Guess *guess, uint16_t outcome) {
    if (guess->outcome == outcome)
        guess->trust += guess->trust < MOST_TRUST;
    else if (guess->trust)
        guess->trust--;
    else
        guess->outcome = outcome;
}

/* An entry that others trust is only weakened, and a longer history tried. */
static void add_entry(Guess *const *entries, const uint16_t *tags, uint16_t outcome) {
    for (unsigned i = 0; i < TABLES; i++) {
        if (entries[i]->tag == tags[i]) continue;
        if (!entries[i]->trust) {
            *entries[i] = (Guess){outcome, 0, tags[i]};
            return;
        }
        entries[i]->trust--;
    }
}

bool predictor_misses(Address address, uint64_t full_outcome) {
    Branch *branch = branch_at(address);
    uint64_t path = (address + (full_outcome << 17)) * SCATTER;
    uint16_t outcome = (uint16_t)(full_outcome * SCATTER >> 48), guessed = branch->usual.outcome;
    bool was_steady = branch->steady != UNSTEADY;
    branch->streak = outcome == branch->latest ? branch->streak + 1 : 0;
    branch->latest = outcome;
    branch->steady = branch->streak >= STEADY_AFTER ? full_outcome : UNSTEADY;

    Guess *entries[TABLES];
    uint16_t tags[TABLES];
#pragma GCC unroll 3
    for (unsigned i = 0; i < TABLES; i++) {
        uint64_t history = predictor->histories[i], hash = (history ^ address) * SCATTER;
        predictor->histories[i] = history << history_steps[i] ^ (path ^ path >> 32);
        entries[i] = &predictor->tables[i][hash >> (64 - ENTRY_BITS)];
        tags[i] = hash >> (64 - ENTRY_BITS - 14) & 0x3fff;
        if (entries[i]->tag != tags[i]) continue;
        if (entries[i]->trust) guessed = entries[i]->outcome;
        learn(entries[i], outcome);
    }
    learn(&branch->usual, outcome);
    if (was_steady) return true;
    if (guessed != outcome) add_entry(entries, tags, outcome);
    return guessed != outcome;
}
