/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Numbers the frames and files that a page mentions, so that it carries those alone. The data's
 * shape is given in web/profile.js. */
#ifndef FLAMEGRIND_VIEWS_PAGE_INDEX_H
#define FLAMEGRIND_VIEWS_PAGE_INDEX_H

#include "util/json.h"
#include "views/graphics/look.h"

enum { LINE_COLUMNS = 300 };

typedef struct {
    const Report *report;
    Id file;
    Ids lines; /* the numbers of those mentioned */
} PageFile;

typedef struct {
    const Report *report; /* in a comparison, the newer side */
    bool comparing;
    Json json;
    ARRAY(Shown) frames;
    ARRAY(PageFile) files;
    Map frame_numbers, file_numbers, lines_seen;
} Page;

/* Frame 0 is the root of every tree. */
Page page_new(const Report *report);
void page_free(Page *page);

/* The report of `shown` may be one of another selection, and need not last. An inlined frame
 * brings its function's called frame with it. */
Id page_frame(Page *page, Shown shown);

/* Writes the file and the number of a line of the report's profile. An unknown file is -1. */
void page_put_line(Page *page, const Report *report, Line line);

/* Write the lists, once nothing more will be mentioned. */
void page_put_frames(Page *page);
void page_put_files(Page *page);

/* Starts a list or an object on a line of its own. */
void page_array(Page *page, const char *key);
void page_object(Page *page, const char *key);

#endif
