/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "views/page/index.h"

#include "util/text.h"

enum { NAME_COLUMNS = 200, FULL_NAME_COLUMNS = 600 };

Page page_new(const Report *report) {
    Page page = {.report = report, .json = {.out = report->out}};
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

static Shown called(Shown shown) {
    shown.inlined = false;
    return shown;
}

Id page_frame(Page *page, Shown shown) {
    if (shown.function == NONE) return 0;
    if (shown.report->profile == page->report->profile) shown.report = page->report;
    uint64_t key = key_pair(2 * (shown.report == page->report) + shown.inlined, shown.function);
    Id number = map_intern(&page->frame_numbers, key, page->frames.count);
    if (number < page->frames.count) return number;
    array_push(&page->frames, shown);
    if (shown.inlined) page_frame(page, called(shown));
    return number;
}

void page_put_line(Page *page, const Report *report, Line line) {
    if (line.file == UNKNOWN_FILE) {
        json_signed(&page->json, NULL, -1);
        json_number(&page->json, NULL, 0);
        return;
    }
    if (report->profile == page->report->profile) report = page->report;
    uint64_t key = key_pair(report == page->report, line.file);
    Id file = map_intern(&page->file_numbers, key, page->files.count);
    if (file == page->files.count)
        array_push(&page->files, (PageFile){.report = report, .file = line.file});
    Id fresh = page->lines_seen.count;
    if (map_intern(&page->lines_seen, key_pair(file, line.number), fresh) == fresh)
        array_push(&page->files.at[file].lines, line.number);
    json_number(&page->json, NULL, file);
    json_number(&page->json, NULL, line.number);
}

void page_array(Page *page, const char *key) {
    json_break(&page->json, "");
    json_array(&page->json, key);
}

void page_object(Page *page, const char *key) {
    json_break(&page->json, "");
    json_object(&page->json, key);
}

void page_put_frames(Page *page) {
    Json *json = &page->json;
    page_array(page, "frames");
    array_each(frame, &page->frames) {
        const char *name = shown_name(*frame), *full = shown_full_name(*frame);
        page_object(page, NULL);
        json_take_text(json, "name", fitted_text(name, NAME_COLUMNS));
        if (strcmp(name, full) != 0 || strlen(name) > NAME_COLUMNS)
            json_take_text(json, "full", fitted_text(full, FULL_NAME_COLUMNS));
        json_take_text(json, "about", shown_about(*frame));
        json_text(json, "paint", shown_paint(*frame));
        if (frame->inlined) json_number(json, "called", page_frame(page, called(*frame)));
        json_end(json);
    }
    json_end(json);
}
