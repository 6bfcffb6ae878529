/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "image/perf_map.h"

#include "base/arena.h"
#include "base/cursor.h"
#include "base/table.h"

/* An entry is listed under each stretch of GRAIN bytes that it touches. */
enum { GRAIN = 16 << 10, LARGEST_CODE = 64 << 20 };

/* A start time is known to a second or so, and file times lag the clock a little. */
enum { CLOCK_SLACK = 2 };

typedef struct Entry {
    uint64_t start, size;
    const char *name;
    const struct Entry *earlier; /* in this grain */
} Entry;

struct PerfMap {
    Table latest; /* by grain */
    Arena arena;
};

bool perf_map_is_trusted(int64_t owner, int64_t modified, int64_t user, int64_t started) {
    return owner == user && modified + CLOCK_SLACK >= started;
}

PerfMap *perf_map_new(void) {
    return host_allocate(sizeof(PerfMap));
}

void perf_map_free(PerfMap *map) {
    table_release(&map->latest);
    arena_release(&map->arena);
    host_release(map, sizeof *map);
}

static int digit_value(uint8_t letter) {
    if (letter >= '0' && letter <= '9') return letter - '0';
    letter |= 'a' - 'A';
    return letter >= 'a' && letter <= 'f' ? letter - 'a' + 10 : -1;
}

/* A number, with or without 0x, and the spaces after it. */
static bool take_field(Cursor *line, uint64_t *number) {
    if (cursor_left(*line) > 2 && line->at[0] == '0' && line->at[1] == 'x') line->at += 2;
    const uint8_t *first = line->at;
    for (*number = 0; line->at < line->end && digit_value(*line->at) >= 0; line->at++) {
        if (*number >> 60) return false;
        *number = *number << 4 | (uint64_t)digit_value(*line->at);
    }
    const uint8_t *last = line->at;
    while (line->at < line->end && *line->at == ' ') line->at++;
    return last > first && line->at > last;
}

static void add_line(PerfMap *map, Cursor line) {
    Entry entry;
    if (!take_field(&line, &entry.start) || !take_field(&line, &entry.size)) return;
    if (!cursor_left(line) || !*line.at || !entry.size || entry.size > LARGEST_CODE) return;
    entry.name = arena_text(&map->arena, (const char *)line.at, cursor_left(line));
    uint64_t last = (entry.start + entry.size - 1) / GRAIN;
    for (uint64_t grain = entry.start / GRAIN; grain <= last; grain++) {
        Entry *copy = arena_take(&map->arena, sizeof *copy);
        entry.earlier = table_get(&map->latest, 0, grain);
        *copy = entry;
        table_put(&map->latest, 0, grain, copy);
    }
}

size_t perf_map_add(PerfMap *map, const char *text, size_t size) {
    const uint8_t *bytes = (const uint8_t *)text;
    size_t taken = 0;
    for (size_t at = 0; at < size; at++) {
        if (bytes[at] != '\n') continue;
        add_line(map, (Cursor){bytes + taken, bytes + at});
        taken = at + 1;
    }
    return taken;
}

const char *perf_map_find(const PerfMap *map, uint64_t address, uint64_t *start) {
    const Entry *entry = table_get(&map->latest, 0, address / GRAIN);
    while (entry && address - entry->start >= entry->size) entry = entry->earlier;
    if (!entry) return NULL;
    *start = entry->start;
    return entry->name;
}
