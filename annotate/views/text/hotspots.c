// SPDX-License-Identifier: GPL-2.0-or-later
#include "views/text/hotspots.h"

#include "analyse/functions.h"
#include "analyse/lines.h"

static const char *kept(Hotspots *hotspots, const char *text) {
    return arena_copy(&hotspots->text, text, strlen(text));
}

// Frees `key`.
static void add(Hotspots *hotspots, char *key, Hotspot row) {
    Id id = string_intern(&hotspots->keys, key, strlen(key));
    free(key);
    if (id < hotspots->rows.count) {
        hotspots->rows.at[id].cost += row.cost;
        return;
    }
    array_push(&hotspots->rows,
               (Hotspot){row.cost, hotspots->keys.strings.at[id], kept(hotspots, row.place),
                         kept(hotspots, row.function), kept(hotspots, row.source), row.id});
}

Hotspots line_hotspots(const Report *report) {
    const Profile *profile = report->profile;
    Hotspots hotspots = {0};
    LineCosts costs = line_costs(report->selection, LINES_OWN_ONLY);
    array_each(row, &costs.rows) {
        if (!row->own) continue;
        add(&hotspots,
            format_string("%s:%u", line_file(profile, row->line)->path,
                          profile->lines.at[row->line].number),
            (Hotspot){row->own, NULL, short_line(report->names, row->line),
                      short_name(report->names, row->function),
                      source_line(report->sources, row->line), row->line});
    }
    array_free(&costs.rows);
    return hotspots;
}

Hotspots function_hotspots(const Report *report) {
    const Profile *profile = report->profile;
    Hotspots hotspots = {0};
    FunctionCosts costs = function_self_costs(report->selection);
    array_each(row, &costs) {
        if (!row->self) continue;
        add(&hotspots,
            format_string("%s\n%s", profile->functions.at[row->function].name,
                          base_name(function_object_path(profile, row->function))),
            (Hotspot){row->self, NULL, "", short_name(report->names, row->function), "",
                      row->function});
    }
    array_free(&costs);
    return hotspots;
}

void hotspots_free(Hotspots *hotspots) {
    array_free(&hotspots->rows);
    string_table_free(&hotspots->keys);
    arena_free(&hotspots->text);
    *hotspots = (Hotspots){0};
}

const Hotspot *hotspot_find(Hotspots *hotspots, const char *key) {
    // Interning may grow the table, but a key beyond the rows stands for no hotspot.
    Id id = string_intern(&hotspots->keys, key, strlen(key));
    return id < hotspots->rows.count ? &hotspots->rows.at[id] : NULL;
}

void hotspot_cells(Table *table, const Hotspot *hotspot) {
    table_cell(table, STYLE_PLACE, "%s", hotspot->place);
    table_cell(table, STYLE_PLAIN, "%s", hotspot->function);
    table_cell(table, STYLE_PLAIN, "%s", hotspot->source);
}
