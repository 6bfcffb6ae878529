/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Most of the work is in a library, called from a line that is inlined twice over. */
#include <stdlib.h>
#include <string.h>

#define INLINED static inline __attribute__((always_inline))

static char text[20000];
static char *volatile haystack = text;
static volatile size_t sink;

INLINED void inner(int turn) {
    sink += strspn(haystack + turn % 2, "abc"); // HOT
    sink++;
}

INLINED void outer(int turn) {
    inner(turn); // OUTER
    sink++;
}

static int compare(const void *a, const void *b) {
    return *(const char *)a - *(const char *)b; // CALLBACK
}

int main(void) {
    memset(text, 'a', sizeof text - 1);
    for (int turn = 0; turn < 2000; turn++) {
        outer(turn); // MAIN
    }
    qsort(text, 500, 1, compare); // SORT
    return 0;
}
