/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A flame graph's boxes, as columns. */
#include "views/page/sections.h"

#include <inttypes.h>

enum { TOP_DOWN_BOXES = 40000, INVERTED_BOXES = 20000, LINES_PER_BOX = 8 };

FlameShape page_flame_shape(bool inverted, double share) {
    return (FlameShape){.inverted = inverted,
                        .with_lines = true,
                        .most_boxes = share * (inverted ? INVERTED_BOXES : TOP_DOWN_BOXES)};
}

typedef void CellWriter(Page *page, const Flame *flame, const FlameBox *box);

static void put_column(Page *page, const Flame *flame, const char *key, CellWriter *put_cell) {
    fprintf(page->out, "\n\"%s\":[", key);
    array_each(box, &flame->boxes) {
        page_separate(page, box - flame->boxes.at);
        put_cell(page, flame, box);
    }
    fputs("],", page->out);
}

static void put_costs(Page *page, const Flame *flame, const char *key, size_t field_offset) {
    fprintf(page->out, "\n\"%s\":[", key);
    array_each(box, &flame->boxes) {
        page_separate(page, box - flame->boxes.at);
        fprintf(page->out, "%" PRIu64, *(const Cost *)((const char *)box + field_offset));
    }
    fputs("],", page->out);
}

static void put_depth(Page *page, const Flame *flame, const FlameBox *box) {
    (void)flame;
    fprintf(page->out, "%" PRIu32, box->depth);
}

static void put_frame(Page *page, const Flame *flame, const FlameBox *box) {
    (void)flame;
    fprintf(page->out, "%" PRIu32, page_frame(page, box->shown));
}

static void put_paint(Page *page, const Flame *flame, const FlameBox *box) {
    fprintf(page->out, "\"%s\"", flame_paint(flame, box));
}

static void put_lines(Page *page, const Flame *flame, const FlameBox *box) {
    fputc('[', page->out);
    for (size_t i = 0, written = 0; i < box->line_count && written < LINES_PER_BOX; i++) {
        const TreeLine *line = &flame->lines.at[box->first_line + i];
        Line place = page->report->profile->lines.at[line->line];
        if (place.file == UNKNOWN_FILE) continue;
        if (written && line->inclusive < flame->left_out_below) break;
        page_separate(page, written++);
        page_put_line(page, page->report, place);
        fprintf(page->out, ",%" PRIu64, line->inclusive);
    }
    fputc(']', page->out);
}

void page_take_flame(Page *page, const char *key, Flame flame) {
    fprintf(page->out, "\n\"%s\":{", key);
    put_column(page, &flame, "depth", put_depth);
    put_column(page, &flame, "frame", put_frame);
    put_costs(page, &flame, "total", offsetof(FlameBox, width));
    put_costs(page, &flame, "self", offsetof(FlameBox, self));
    if (flame.compared) {
        put_costs(page, &flame, "before", offsetof(FlameBox, before));
        put_costs(page, &flame, "after", offsetof(FlameBox, after));
        put_column(page, &flame, "paint", put_paint);
    } else {
        put_column(page, &flame, "lines", put_lines);
    }
    page_end_with_note(page, flame_note(&flame));
    flame_free(&flame);
}
