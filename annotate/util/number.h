/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Numbers as people read them. The text comes back by value: `printf("%s", grouped(n).text)`. */
#ifndef FLAMEGRIND_UTIL_NUMBER_H
#define FLAMEGRIND_UTIL_NUMBER_H

#include <stdint.h>

typedef struct {
    char text[40];
} Numeral;

/* 1,234,567 */
Numeral grouped(uint64_t number);

/* 987, 12.3k, 1.23M: at most five characters. */
Numeral abbreviated(double number);

/* 850 us, 12.3 ms, 1.20 s */
Numeral duration(uint64_t microseconds);

/* 850 B, 12.3 KiB, 1.20 GiB */
Numeral byte_count(uint64_t bytes);

/* 0 where the whole is 0. */
double percent_of(uint64_t part, uint64_t whole);

/* 68.9%, or <0.1% for a part that is small but not nothing. */
Numeral percentage(uint64_t part, uint64_t whole);

#endif
