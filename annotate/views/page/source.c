/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The page's source text, within a budget: first the lines around each cost, in the files first
 * mentioned, and then the rest of your own files. */
#include "compare/changes.h"
#include "util/text.h"
#include "views/page/index.h"

enum { BUDGET_BYTES = 1500000, BYTES_PER_LINE = 12, CONTEXT_LINES = 3 };
enum { LONGEST_WHOLE_FILE = 5000 };

typedef enum { PART_NONE, PART_EXCERPTS, PART_WHOLE } Portion;

typedef struct {
    const SourceText *text; /* or NULL */
    bool *near_cost;        /* per line, from 0 */
    size_t excerpt_bytes, other_bytes;
    Portion portion;
    bool is_stale; /* a comparison shows no text that may not be the compiled one */
} Listing;

static Listing listing_of(const Page *page, const PageFile *file) {
    Listing listing = {.text = source_text(file->report->sources, file->file)};
    if (listing.text && page->comparing && !text_as_built(file->report, file->file))
        return (Listing){.is_stale = true};
    if (!listing.text) return listing;
    size_t count = listing.text->lines.count;
    listing.near_cost = allocate(count, sizeof(bool));
    array_each(number, &file->lines) {
        size_t line = *number > CONTEXT_LINES ? *number - CONTEXT_LINES - 1 : 0;
        for (; line < (size_t)*number + CONTEXT_LINES && line < count; line++)
            listing.near_cost[line] = true;
    }
    for (size_t line = 0; line < count; line++) {
        size_t bytes = strnlen(listing.text->lines.at[line], LINE_COLUMNS) + BYTES_PER_LINE;
        *(listing.near_cost[line] ? &listing.excerpt_bytes : &listing.other_bytes) += bytes;
    }
    return listing;
}

static bool spend(size_t *budget, size_t bytes) {
    if (bytes > *budget) return false;
    *budget -= bytes;
    return true;
}

static void share_budget(const Page *page, Listing *listings) {
    size_t budget = BUDGET_BYTES;
    for (size_t i = 0; i < page->files.count; i++)
        if (listings[i].text && spend(&budget, listings[i].excerpt_bytes))
            listings[i].portion = listings[i].other_bytes ? PART_EXCERPTS : PART_WHOLE;
    for (size_t i = 0; i < page->files.count; i++) {
        const PageFile *file = &page->files.at[i];
        if (listings[i].portion == PART_EXCERPTS && file->report == page->report &&
            file->report->selection->own_files[file->file] &&
            listings[i].text->lines.count <= LONGEST_WHOLE_FILE &&
            spend(&budget, listings[i].other_bytes))
            listings[i].portion = PART_WHOLE;
    }
}

static const char *note_on(const Listing *listing) {
    if (listing->is_stale) return "This file changed after the build.";
    if (!listing->text) return "This file was not found; --source-dir=DIR names where it is.";
    if (listing->portion == PART_NONE) return "This file is left out to keep the page small.";
    if (listing->text->newer) return "This file changed after the build: its lines may have moved.";
    return listing->portion == PART_WHOLE ? "" : "Only the lines near a cost are in this page.";
}

static void put_file(Page *page, const PageFile *file, const Listing *listing) {
    Json *json = &page->json;
    page_object(page, NULL);
    json_take_text(json, "name",
                   format_string("%s%s", file->report == page->report ? "" : "(base) ",
                                 short_path(file->report->names, file->file)));
    if (file->report != page->report) json_flag(json, "ofBase", true);
    json_text(json, "note", note_on(listing));
    json_object(json, "text");
    size_t count = listing->portion == PART_NONE ? 0 : listing->text->lines.count;
    for (size_t line = 0; line < count; line++) {
        if (listing->portion != PART_WHOLE && !listing->near_cost[line]) continue;
        char number[24];
        snprintf(number, sizeof number, "%zu", line + 1);
        json_take_text(json, number, fitted_text(listing->text->lines.at[line], LINE_COLUMNS));
    }
    json_end(json);
    json_end(json);
}

void page_put_files(Page *page) {
    Listing *listings = allocate(page->files.count, sizeof *listings);
    for (size_t i = 0; i < page->files.count; i++)
        listings[i] = listing_of(page, &page->files.at[i]);
    share_budget(page, listings);
    page_array(page, "files");
    for (size_t i = 0; i < page->files.count; i++) {
        put_file(page, &page->files.at[i], &listings[i]);
        free(listings[i].near_cost);
    }
    json_end(&page->json);
    free(listings);
}
