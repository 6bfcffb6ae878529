/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "util/number.h"

#include <inttypes.h>
#include <stdio.h>

Numeral grouped(uint64_t number) {
    Numeral result = {{0}};
    char digits[24], *next = result.text;
    int count = snprintf(digits, sizeof digits, "%" PRIu64, number);
    for (int i = 0; i < count; i++) {
        if (i && (count - i) % 3 == 0) *next++ = ',';
        *next++ = digits[i];
    }
    return result;
}

static Numeral three_digits(double number, const char *suffix) {
    Numeral result;
    int decimals = (number < 9.995) + (number < 99.95);
    snprintf(result.text, sizeof result.text, "%.*f%s", decimals, number, suffix);
    return result;
}

Numeral abbreviated(double number) {
    static const char *const suffixes[] = {"", "k", "M", "G", "T", "P", "E"};
    int scale = 0;
    for (; number >= 999.5 && scale < 6; scale++) number /= 1000;
    if (scale) return three_digits(number, suffixes[scale]);
    Numeral result;
    int decimals = number < 99.95 && number != (double)(int)number;
    snprintf(result.text, sizeof result.text, "%.*f", decimals, number);
    return result;
}

Numeral duration(uint64_t microseconds) {
    if (microseconds >= 999500) return three_digits((double)microseconds / 1e6, " s");
    if (microseconds >= 1000) return three_digits((double)microseconds / 1e3, " ms");
    Numeral result;
    snprintf(result.text, sizeof result.text, "%" PRIu64 " us", microseconds);
    return result;
}

Numeral byte_count(uint64_t bytes) {
    static const char *const units[] = {" B", " KiB", " MiB", " GiB", " TiB", " PiB", " EiB"};
    double number = (double)bytes;
    int scale = 0;
    for (; number >= 999.5; scale++) number /= 1024;
    if (scale) return three_digits(number, units[scale]);
    Numeral result;
    snprintf(result.text, sizeof result.text, "%" PRIu64 " B", bytes);
    return result;
}

double percent_of(uint64_t part, uint64_t whole) {
    return whole ? 100.0 * (double)part / (double)whole : 0;
}

Numeral percentage(uint64_t part, uint64_t whole) {
    Numeral result = {"<0.1%"};
    double percent = percent_of(part, whole);
    if (!part || percent >= 0.05) snprintf(result.text, sizeof result.text, "%.1f%%", percent);
    return result;
}
