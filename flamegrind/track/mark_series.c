/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "track/mark_series.h"

#include "base/table.h"

enum { SERIES_COUNT = 1024, PROBES = 16 };

typedef struct Series {
    uint64_t hash, seen;
    unsigned halvings;
} Series;

static Series all_series[SERIES_COUNT];
static bool has_any;

static size_t series_of(const char *name) {
    uint64_t hash = 0;
    for (; *name; name++) hash = hash_mix(hash, (unsigned char)*name);
    for (size_t probe = 0; probe < PROBES; probe++) {
        size_t index = (hash + probe) % SERIES_COUNT;
        if (!all_series[index].seen) all_series[index].hash = hash;
        if (all_series[index].hash == hash) return index;
    }
    return hash % SERIES_COUNT;
}

MarkTicket mark_series_next(const char *name) {
    size_t index = series_of(name);
    has_any = true;
    return all_series[index].seen++ * SERIES_COUNT + index;
}

/* Each series has its own phase, so that halving many series of one mark keeps half of them. */
bool mark_series_keeps(MarkTicket ticket) {
    size_t index = ticket % SERIES_COUNT;
    uint64_t stride = (uint64_t)1 << all_series[index].halvings;
    return (ticket / SERIES_COUNT + index) % stride == 0;
}

static uint64_t length_of(const Series *series) {
    return series->seen >> series->halvings;
}

void mark_series_thin(void) {
    uint64_t longest = 0;
    for (size_t i = 0; i < SERIES_COUNT; i++)
        if (length_of(&all_series[i]) > longest) longest = length_of(&all_series[i]);
    for (size_t i = 0; i < SERIES_COUNT; i++)
        if (all_series[i].seen && 2 * length_of(&all_series[i]) >= longest)
            all_series[i].halvings++;
}

void mark_series_forget(void) {
    for (size_t i = 0; has_any && i < SERIES_COUNT; i++) all_series[i] = (Series){0};
    has_any = false;
}
