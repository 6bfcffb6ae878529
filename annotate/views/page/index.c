/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "views/page/index.h"

#include "util/text.h"

#include <inttypes.h>

enum { NAME_COLUMNS = 200, FULL_NAME_COLUMNS = 600 };

Page page_new(const Report *report) {
    Page page = {.report = report, .out = report->out};
    array_push(&page.frames, (Shown){report, NONE, false});
    return page;
}

void page_free(Page *page) {
    array_each(file, &page->files) array_free(&file->lines);
    array_free(&page->files);
    array_free(&page->frames);
    map_free(&page->frame_numbers);
    map_free(&page->file_numbers);
    map_free(&page->lines_seen);
}

Id page_frame(Page *page, Shown shown) {
    if (shown.function == NONE) return 0;
    uint64_t key = key_pair(2 * (shown.report == page->report) + shown.inlined, shown.function);
    Id number = map_intern(&page->frame_numbers, key, page->frames.count);
    if (number == page->frames.count) array_push(&page->frames, shown);
    return number;
}

void page_put_line(Page *page, const Report *report, Line line) {
    if (line.file == UNKNOWN_FILE) {
        fputs("-1,0", page->out);
        return;
    }
    uint64_t key = key_pair(report == page->report, line.file);
    Id file = map_intern(&page->file_numbers, key, page->files.count);
    if (file == page->files.count)
        array_push(&page->files, (PageFile){.report = report, .file = line.file});
    Id fresh = page->lines_seen.count;
    if (map_intern(&page->lines_seen, key_pair(file, line.number), fresh) == fresh)
        array_push(&page->files.at[file].lines, line.number);
    fprintf(page->out, "%" PRIu32 ",%" PRIu32, file, line.number);
}

void page_put_field(const Page *page, const char *key, const char *text) {
    fprintf(page->out, "\"%s\":", key);
    text_put_json(page->out, text);
    fputc(',', page->out);
}

void page_take_field(const Page *page, const char *key, char *text) {
    page_put_field(page, key, text);
    free(text);
}

void page_end_with_note(const Page *page, char *note) {
    fputs("\"note\":", page->out);
    text_put_json(page->out, note);
    fputs("},", page->out);
    free(note);
}

void page_put_frames(const Page *page) {
    fputc('[', page->out);
    array_each(frame, &page->frames) {
        const char *name = shown_name(*frame), *full = shown_full_name(*frame);
        page_separate(page, frame - page->frames.at);
        fputs("\n{", page->out);
        page_take_field(page, "name", fitted_text(name, NAME_COLUMNS));
        if (strcmp(name, full) != 0 || strlen(name) > NAME_COLUMNS)
            page_take_field(page, "full", fitted_text(full, FULL_NAME_COLUMNS));
        page_take_field(page, "about", shown_about(*frame));
        fprintf(page->out, "\"paint\":\"%s\"}", shown_paint(*frame));
    }
    fputc(']', page->out);
}
