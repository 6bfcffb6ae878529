// SPDX-License-Identifier: GPL-2.0-or-later
// Pairs of identical functions, of which the second calls the second. LOCAL may be `static`.
#include <stdlib.h>

#ifndef LOCAL
#define LOCAL
#endif

static volatile long sink;

static inline __attribute__((always_inline)) long mix(long value) {
    return value * sink % 13; // MIX
}

LOCAL __attribute__((noinline)) long scan_rows(long count) {
    long total = 0;
    for (long row = 0; row < count; row++) total += mix(row); // ROWS
    return total;
}

LOCAL __attribute__((noinline)) long scan_columns(long count) {
    long sum = 0;
    for (long column = 0; column < count; column++) sum += mix(column); // COLUMNS
    return sum;
}

LOCAL __attribute__((noinline)) long by_rows(long count) {
    return scan_rows(count) + 1;
}

LOCAL __attribute__((noinline)) long by_columns(long count) {
    return scan_columns(count) + 1;
}

int main(int count, char **words) {
    (void)words;
    for (int i = 0; i < 2; i++) sink = by_rows(5000L * count + i);
    for (int i = 0; i < 7; i++) sink = by_columns(5000L * count + i);
#ifdef POINTER
    long (*volatile chosen)(long) = scan_columns;
    sink = chosen(50000);
#endif
    return EXIT_SUCCESS;
}
