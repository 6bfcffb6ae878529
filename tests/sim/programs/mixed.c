/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Some of everything that caches and predictors see: a sort, a table, copies and formatting. */
#include <callgrind.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { COUNT = 12000, BUCKETS = 1 << 16 };
static unsigned keys[COUNT], buckets[BUCKETS];
static char text[COUNT * 12];

static int rising(const void *left, const void *right) {
    unsigned a = *(const unsigned *)left, b = *(const unsigned *)right;
    return (a > b) - (a < b);
}

__attribute__((noipa)) static void sort(void) {
    qsort(keys, COUNT, sizeof *keys, rising);
    CALLGRIND_START_INSTRUMENTATION;
}

__attribute__((noipa)) static void scatter(void) {
    for (int pass = 0; pass < 4; pass++)
        for (int i = 0; i < COUNT; i++)
            __sync_fetch_and_add(&buckets[(keys[i] >> pass) % BUCKETS], 1);
}

int main(void) {
    unsigned state = 1;
    for (int i = 0; i < COUNT; i++) keys[i] = state = state * 1664525 + 1013904223;
    sort();
    scatter();
    CALLGRIND_TOGGLE_COLLECT;
    scatter();
    CALLGRIND_TOGGLE_COLLECT;
    size_t length = 0;
    for (int i = 0; i < COUNT; i += 4)
        length += (size_t)snprintf(text + length, 12, "%u ", keys[i]);
    memmove(text + 3, text, length);
    return strlen(text) != length + 3;
}
