// SPDX-License-Identifier: GPL-2.0-or-later
// The costs of lines or functions by name, so that two profiles of one build can be set side by
// side. The table outlives its profile.
#ifndef FLAMEGRIND_VIEWS_TEXT_HOTSPOTS_H
#define FLAMEGRIND_VIEWS_TEXT_HOTSPOTS_H

#include "views/text/table.h"

typedef struct {
    Cost cost;
    const char *key;
    const char *place, *function, *source; // for a function, only its name is not empty
    Id id;                                 // the line or the function, in its own profile
} Hotspot;

typedef struct {
    ARRAY(Hotspot) rows;
    StringTable keys;
    Arena text;
} Hotspots;

// Your lines with an own cost, and functions with a self cost.
Hotspots line_hotspots(const Report *report);
Hotspots function_hotspots(const Report *report);
void hotspots_free(Hotspots *hotspots);

// NULL where there is none.
const Hotspot *hotspot_find(Hotspots *hotspots, const char *key);

// Adds three cells, for HOTSPOT_COLUMNS.
void hotspot_cells(Table *table, const Hotspot *hotspot);

// clang-format off
#define HOTSPOT_COLUMNS \
    {"line", .cut = CUT_SCOPES, .least = 18}, {"function", .cut = CUT_SCOPES, .least = 10}, \
    {"source", .cut = CUT_END, .least = 24}
// clang-format on

#endif
