/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A flame graph's boxes, as columns. */
#include "views/page/sections.h"

enum { TOP_DOWN_BOXES = 40000, INVERTED_BOXES = 20000, LINES_PER_BOX = 8 };

FlameShape page_flame_shape(bool inverted, double share) {
    return (FlameShape){.inverted = inverted,
                        .with_lines = true,
                        .most_boxes = share * (inverted ? INVERTED_BOXES : TOP_DOWN_BOXES)};
}

static void put_costs(Page *page, const Flame *flame, const char *key, size_t field_offset) {
    page_array(page, key);
    array_each(box, &flame->boxes)
        json_number(&page->json, NULL, *(const Cost *)((const char *)box + field_offset));
    json_end(&page->json);
}

static void put_lines(Page *page, const Flame *flame, const FlameBox *box) {
    json_array(&page->json, NULL);
    for (size_t i = 0, written = 0; i < box->line_count && written < LINES_PER_BOX; i++) {
        const TreeLine *line = &flame->lines.at[box->first_line + i];
        Line place = page->report->profile->lines.at[line->line];
        if (place.file == UNKNOWN_FILE) continue;
        if (written++ && line->inclusive < flame->left_out_below) break;
        page_put_line(page, page->report, place);
        json_number(&page->json, NULL, line->inclusive);
    }
    json_end(&page->json);
}

void page_take_flame(Page *page, const char *key, Flame flame) {
    Json *json = &page->json;
    page_object(page, key);
    page_array(page, "depth");
    array_each(box, &flame.boxes) json_number(json, NULL, box->depth);
    json_end(json);
    page_array(page, "frame");
    array_each(box, &flame.boxes) json_number(json, NULL, page_frame(page, box->shown));
    json_end(json);
    put_costs(page, &flame, "total", offsetof(FlameBox, width));
    put_costs(page, &flame, "self", offsetof(FlameBox, self));
    if (flame.compared) {
        put_costs(page, &flame, "before", offsetof(FlameBox, before));
        put_costs(page, &flame, "after", offsetof(FlameBox, after));
    } else {
        page_array(page, "lines");
        array_each(box, &flame.boxes) put_lines(page, &flame, box);
        json_end(json);
    }
    json_take_text(json, "note", flame_note(&flame));
    json_end(json);
    flame_free(&flame);
}
