/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Pairs the items of two lists in rounds. Each round gives the items that are still single a key,
 * and pairs those with equal keys; callers go from strict keys to loose ones. */
#ifndef FLAMEGRIND_COMPARE_PAIRING_H
#define FLAMEGRIND_COMPARE_PAIRING_H

#include "compare/comparison.h"

typedef uint64_t Key;

/* The key of an item that sits a round out. */
enum { NO_KEY = 0 };

typedef Key KeyFunction(const void *data, Side side, Id item);

typedef struct {
    size_t count[SIDES];
    Id *partner[SIDES]; /* on the other side, or NONE */
} Pairing;

Pairing pairing_new(size_t before, size_t after);
void pairing_free(Pairing *pairing);

/* Pairs two items if both exist and are single. Returns whether it did. */
bool pair_items(Pairing *pairing, Id before, Id after);

/* Pairs items whose key occurs once on each side. */
void pair_unique(Pairing *pairing, KeyFunction *key, const void *data);

/* Pairs items with equal keys first with first, second with second. */
void pair_in_order(Pairing *pairing, KeyFunction *key, const void *data);

/* Keys are hashes, built up from text and numbers. Adding to NO_KEY gives NO_KEY. */
Key key_of_text(const char *text);
Key key_with(Key key, uint64_t number);

#endif
