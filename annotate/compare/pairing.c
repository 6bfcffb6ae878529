/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "compare/pairing.h"

#include <string.h>

typedef struct {
    Key key;
    Side side;
    Id item;
} Single;

Pairing pairing_new(size_t before, size_t after) {
    return (Pairing){{before, after}, {allocate_ids(before), allocate_ids(after)}};
}

void pairing_free(Pairing *pairing) {
    free(pairing->partner[BEFORE]);
    free(pairing->partner[AFTER]);
}

bool pair_items(Pairing *pairing, Id before, Id after) {
    if (before >= pairing->count[BEFORE] || after >= pairing->count[AFTER]) return false;
    if (pairing->partner[BEFORE][before] != NONE || pairing->partner[AFTER][after] != NONE)
        return false;
    pairing->partner[BEFORE][before] = after;
    pairing->partner[AFTER][after] = before;
    return true;
}

static int by_key(const void *left, const void *right, void *unused) {
    (void)unused;
    const Single *a = left, *b = right;
    if (a->key != b->key) return ORDER(a->key, b->key);
    return a->side != b->side ? ORDER(a->side, b->side) : ORDER(a->item, b->item);
}

static void pair_round(Pairing *pairing, KeyFunction *key_of, const void *data, bool unique) {
    ARRAY(Single) singles = {0};
    for (Side side = BEFORE; side < SIDES; side++) {
        for (Id item = 0; item < pairing->count[side]; item++) {
            Key key = pairing->partner[side][item] == NONE ? key_of(data, side, item) : NO_KEY;
            if (key != NO_KEY) array_push(&singles, (Single){key, side, item});
        }
    }
    array_sort(&singles, by_key, NULL);
    for (size_t first = 0; first < singles.count;) {
        const Single *alike = &singles.at[first];
        size_t count[SIDES] = {0};
        for (; first < singles.count && singles.at[first].key == alike->key; first++)
            count[singles.at[first].side]++;
        if (unique && (count[BEFORE] > 1 || count[AFTER] > 1)) continue;
        for (size_t i = 0; i < count[BEFORE] && i < count[AFTER]; i++)
            pair_items(pairing, alike[i].item, alike[count[BEFORE] + i].item);
    }
    array_free(&singles);
}

void pair_unique(Pairing *pairing, KeyFunction *key, const void *data) {
    pair_round(pairing, key, data, true);
}

void pair_in_order(Pairing *pairing, KeyFunction *key, const void *data) {
    pair_round(pairing, key, data, false);
}

static Key key_of_bytes(const void *bytes, size_t length) {
    Key key = hash_bytes(bytes, length);
    return key == NO_KEY ? 1 : key;
}

Key key_of_text(const char *text) {
    return key_of_bytes(text, strlen(text));
}

Key key_with(Key key, uint64_t number) {
    uint64_t both[] = {key, number};
    return key == NO_KEY ? NO_KEY : key_of_bytes(both, sizeof both);
}
