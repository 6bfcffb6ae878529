/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "views/browse/search.h"

#include "views/browse/frame.h"
#include "views/browse/rows.h"

#include <limits.h>
#include <wchar.h>

static bool matches(Browser *browser, const Row *row) {
    if (!can_select(row)) return false;
    Words words = this_visit(browser)->page->words(browser, row);
    return is_found(browser, words.name) || is_found(browser, words.place) ||
           is_found(browser, words.text);
}

/* Looks from `skip` rows past `from` on. Without a match, `from` is selected. */
static void seek(Browser *browser, Row from, int step, size_t skip) {
    fill_everything(browser);
    size_t count = browser->rows.count, start = row_like(&browser->rows, &from);
    const Row *found = NULL;
    for (size_t i = skip; *browser->query && !found && i < count + skip; i++) {
        const Row *row = &browser->rows.at[(step > 0 ? start + i : start + count - i) % count];
        if (matches(browser, row)) found = row;
    }
    if (*browser->query && !found) say(browser, "No match on this page.");
    if (this_visit(browser)->page->reveal)
        refill(browser, found ? found : &from);
    else
        browser->cursor = found ? (size_t)(found - browser->rows.at) : start;
}

void search_again(Browser *browser, int step) {
    if (!*browser->query)
        say(browser, "Nothing has been searched for: press / first.");
    else if (selected_row(browser))
        seek(browser, *selected_row(browser), step, 1);
}

static void edit_query(char *query, size_t size, int key) {
    size_t length = strlen(query);
    if (key == INPUT_BACKSPACE) {
        while (length && (query[--length] & 0xc0) == 0x80) continue;
    } else if (key == CONTROL('u') || key == INPUT_ESCAPE) {
        length = 0;
    } else if (key < INPUT_NONE && !text_is_control(key) && length + MB_LEN_MAX < size) {
        size_t added = wcrtomb(query + length, key, &(mbstate_t){0});
        if (added <= MB_LEN_MAX) length += added;
    }
    query[length] = '\0';
}

void search_prompt(Browser *browser) {
    if (!selected_row(browser)) return;
    Row origin = *selected_row(browser);
    size_t top = browser->top;
    Id zoom = this_visit(browser)->zoom;
    *browser->query = '\0';
    for (browser->typing = true; browser->typing;) {
        draw_frame(browser);
        int key = screen_input().key;
        browser->finished = key == INPUT_ENDED;
        browser->typing = key != INPUT_ENTER && key != INPUT_ESCAPE && key != INPUT_ENDED &&
                          (key != INPUT_BACKSPACE || *browser->query);
        if (key == INPUT_ENTER || key == INPUT_NONE || key == INPUT_RESIZE) continue;
        forget_message(browser);
        if (key == INPUT_UP || key == INPUT_DOWN) {
            search_again(browser, key == INPUT_UP ? -1 : 1);
            continue;
        }
        edit_query(browser->query, sizeof browser->query, key);
        browser->top = top;
        this_visit(browser)->zoom = zoom;
        seek(browser, origin, 1, 0);
    }
}
