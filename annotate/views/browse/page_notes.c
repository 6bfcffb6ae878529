/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The pages that are only read: the keys, and the warnings in full. */
#include "views/browse/rows.h"

/* A row with no keys is a heading. All fits in 60 columns. */
static const char *const keys[][2] = {
    {NULL, "Go"},
    {"Enter → l", "into it: source, callee, machine code, zoom"},
    {"Esc ← h", "back to where you were; Backspace too"},
    {"1-8 Tab", "another page, with the same selection"},
    {"↑ ↓ k j", "move; PgUp PgDn ^B ^F ^U ^D by pages"},
    {"g G", "first and last row; Home and End too"},
    {"/ n N", "search; the next and the previous match"},
    {"e", "open $EDITOR at the line"},
    {"q", "quit"},
    {NULL, "Choose"},
    {"s S", "sort by the next or the previous column"},
    {"f", "focus: keep only what runs in this function"},
    {"x", "hide this function; its callers take its cost"},
    {"t v", "a thread; an event"},
    {"u", "drop the focus, the hiding and the thread"},
    {"w", "read the warnings"},
    {"p", "show or hide the source below a list"},
    {NULL, "In the tree and the flame graph"},
    {"→ ← Space", "open and close; * opens the hottest path"},
    {"a", "unfold or fold the frames inside libraries"},
    {"i", "invert: innermost first, callers below"},
    {NULL, "In source and machine code"},
    {"] [", "the next and the previous hot row"},
    {"Space", "list all of the line's calls, or none"},
    {"> <", "scroll sideways"},
    {NULL, "The mouse"},
    {"click", "select, and again to go in; sort by a title"},
    {"right-click", "back; hold Shift to select text"},
};

static void fill_help(Browser *browser, bool everything) {
    enum { KEYS_WIDTH = 12 };
    (void)everything;
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (keys[i][0])
            add_note(browser, ROW_NOTE, "%s%*s%s", keys[i][0], KEYS_WIDTH - text_width(keys[i][0]),
                     "", keys[i][1]);
        else
            add_note(browser, ROW_HEADING, "%s", keys[i][1]);
    }
    add_note(browser, ROW_HEADING, "The figures");
    add_paragraph(browser,
                  "\"self\" is spent in the line or function itself. \"own\" adds the library code "
                  "that it runs, and \"incl.\" all that it calls. Your functions are bold.");
}

const Page help_page = {"keys", .fill = fill_help};

static void fill_warnings(Browser *browser, bool everything) {
    (void)everything;
    const Sentences *warnings = &this_scope(browser)->warnings;
    browser->title = warnings->count ? "Warnings" : "There are no warnings.";
    array_each(sentence, warnings) {
        add_note(browser, ROW_NOTE, " ");
        add_paragraph(browser, "%s", *sentence);
    }
}

const Page warnings_page = {"warnings", .fill = fill_warnings};
