/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Numbers the frames and files that a page mentions, so that it carries those alone. The data's
 * shape is given in web/profile.js. */
#ifndef FLAMEGRIND_VIEWS_PAGE_INDEX_H
#define FLAMEGRIND_VIEWS_PAGE_INDEX_H

#include "views/graphics/look.h"

typedef struct {
    const Report *report;
    Id file;
    Ids lines; /* the numbers of those mentioned */
} PageFile;

typedef struct {
    const Report *report; /* in a comparison, the newer side */
    FILE *out;
    ARRAY(Shown) frames;
    ARRAY(PageFile) files;
    Map frame_numbers, file_numbers, lines_seen;
} Page;

/* Frame 0 is the root of every tree. */
Page page_new(const Report *report);
void page_free(Page *page);

Id page_frame(Page *page, Shown shown);

/* Writes `FILE,LINE` for a line of the report's profile. An unknown file is -1. */
void page_put_line(Page *page, const Report *report, Line line);

/* Write the lists, once nothing more will be mentioned. */
void page_put_frames(const Page *page);
void page_put_files(const Page *page);

/* Writes a comma before each item of a list but the first. */
static inline void page_separate(const Page *page, size_t index) {
    if (index) fputc(',', page->out);
}

/* Writes `"key":"text",`. */
void page_put_field(const Page *page, const char *key, const char *text);

/* The same for text that it then frees. */
void page_take_field(const Page *page, const char *key, char *text);

/* Ends an object with a note, which it frees: `"note":"text"},`. */
void page_end_with_note(const Page *page, char *note);

#endif
