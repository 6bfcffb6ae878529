/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "views/browse/keys.h"

#include "views/browse/editor.h"
#include "views/browse/frame.h"
#include "views/browse/grid.h"
#include "views/browse/nodes.h"
#include "views/browse/rows.h"
#include "views/browse/search.h"

#include <sys/param.h>

enum { WHEEL_ROWS = 3, SIDEWAYS_COLUMNS = 8, FARTHEST_SHIFT = 2000 };

/* The share of the page's costliest row, in percent, from which a row is hot. */
static const double HOT_ROW = 2;

static int usual_key(int key) {
    static const int aliases[][2] = {
        {'k', INPUT_UP},   {CONTROL('p'), INPUT_UP},       {'h', INPUT_LEFT},
        {'j', INPUT_DOWN}, {CONTROL('n'), INPUT_DOWN},     {'l', INPUT_RIGHT},
        {'g', INPUT_HOME}, {CONTROL('b'), INPUT_PAGE_UP},  {INPUT_BACKSPACE, INPUT_ESCAPE},
        {'G', INPUT_END},  {CONTROL('f'), INPUT_PAGE_DOWN}};
    for (size_t i = 0; i < COUNT_OF(aliases); i++)
        if (aliases[i][0] == key) return aliases[i][1];
    return key;
}

static size_t moved_within(size_t from, long by, size_t count) {
    return (size_t)MAX(0, MIN((long)from + by, (long)count - 1));
}

/* With `scrolls` the page moves under the cursor, as it does where nothing can be selected. */
static void move_cursor(Browser *browser, long by, bool scrolls) {
    const Rows *rows = &browser->rows;
    if (scrolls || !selected_row(browser))
        browser->top = moved_within(browser->top, by, rows->count);
    if (!selected_row(browser)) return;
    long step = by > 0 ? 1 : -1, aim = (long)moved_within(browser->cursor, by, rows->count),
         at = aim;
    while (at >= 0 && at < (long)rows->count && !can_select(&rows->at[at])) at += step;
    if (at < 0 || at == (long)rows->count)
        for (at = aim; !can_select(&rows->at[at]);) at -= step;
    browser->cursor = at;
}

static bool press_movement(Browser *browser, int key) {
    long page = browser->body.height, all = (long)browser->rows.count;
    const long moves[][2] = {{INPUT_UP, -1},
                             {INPUT_DOWN, 1},
                             {INPUT_WHEEL_UP, -WHEEL_ROWS},
                             {INPUT_WHEEL_DOWN, WHEEL_ROWS},
                             {CONTROL('u'), -page / 2},
                             {CONTROL('d'), page / 2},
                             {INPUT_PAGE_UP, -page},
                             {INPUT_PAGE_DOWN, page},
                             {' ', page},
                             {INPUT_HOME, -all},
                             {INPUT_END, all}};
    for (size_t i = 0; i < COUNT_OF(moves); i++) {
        if (moves[i][0] != key) continue;
        if (!this_visit(browser)->page->draw) move_cursor(browser, moves[i][1], i > 1);
        return true;
    }
    return false;
}

/* The greatest of a row's shares. */
static Cost row_heat(const Browser *browser, const Row *row) {
    Cost most = 0;
    for (size_t i = 0; row->kind == ROW_ITEM && i < browser->fields.count; i++)
        if (browser->fields.at[i].format <= SHOW_SHARE) most = MAX(most, row->figures[i]);
    return most;
}

static void move_to_hot_row(Browser *browser, int step) {
    size_t count = browser->rows.count;
    Cost most = 0;
    array_each(row, &browser->rows) most = MAX(most, row_heat(browser, row));
    for (size_t i = 1; !this_visit(browser)->page->draw && i <= count; i++) {
        size_t at = (step > 0 ? browser->cursor + i : browser->cursor + count - i) % count;
        if (percent_of(row_heat(browser, &browser->rows.at[at]), most) < HOT_ROW) continue;
        browser->cursor = at;
        return;
    }
}

/* Sorting is asking what comes first, so the cursor goes there. */
static void sort_by(Browser *browser, int column) {
    if (!this_visit(browser)->page->sorts) return;
    this_visit(browser)->sort = column;
    this_visit(browser)->moved = true;
    browser->top = 0;
    refill(browser, NULL);
}

/* Whether a column would give the same order as the first, which is the page's own. */
static bool repeats_first(const Browser *browser, size_t column) {
    Format format = browser->fields.at[column].format;
    return !column || format == SHOW_COST || (column == 1 && format == SHOW_CHANGE_SHARE);
}

static void sort_by_next(Browser *browser, int step) {
    int count = (int)browser->fields.count, column = MAX(this_visit(browser)->sort, 0);
    if (!this_visit(browser)->page->sorts || !count) {
        say(browser, "This page has one order.");
        return;
    }
    do column = (column + count + step) % count;
    while (column && (repeats_first(browser, column) || !can_sort_by(&browser->fields.at[column])));
    sort_by(browser, column ? column : UNSORTED);
    say(browser, "Sorted by %s", field_title(browser, &browser->fields.at[column]));
}

static void open_page(Browser *browser, const Page *page) {
    const Page *shown = this_visit(browser)->page;
    if (tab_of(shown) < 0) go_back(browser); /* a menu is no place to come back to */
    if (page != shown && page != this_visit(browser)->page) go_to(browser, visit_to(browser, page));
}

static void open_next_tab(Browser *browser, int step) {
    int tab = tab_of(this_visit(browser)->page);
    if (tab >= 0) open_page(browser, tabs[(tab + TAB_COUNT + step) % TAB_COUNT]);
}

/* A name is what --focus and --hide take too, so the figures are those of the command line. */
static void filter_selected(Browser *browser, bool focus) {
    Id function = selected_spot(browser).function;
    if (function == NONE) {
        say(browser, "Select a row that is in a function first.");
        return;
    }
    Filters filters = this_scope(browser)->options.filters;
    Strings names = {0};
    if (!focus) array_each(name, &filters.hide) array_push(&names, *name);
    array_push(&names, this_report(browser)->profile->functions.at[function].name);
    *(focus ? &filters.focus : &filters.hide) = names;
    this_visit(browser)->moved |= !this_visit(browser)->page->find;
    go_filtered(browser, &filters);
    array_free(&names);
}

static void drop_filters(Browser *browser) {
    Filters filters = this_scope(browser)->options.filters;
    if (!filters.focus.count && !filters.hide.count && !filters.thread) return;
    filters.focus = filters.hide = (Strings){0};
    filters.thread = 0;
    go_filtered(browser, &filters);
}

static void reshape(Browser *browser, bool invert) {
    const Page *page = this_visit(browser)->page;
    Visit visit = visit_to(browser, page == &flame_page ? page : &tree_page);
    if (!invert && !visit.scope->has_own_code) {
        say(browser, "None of this is your code, so nothing is folded.");
        return;
    }
    *(invert ? &visit.inverted : &visit.all_frames) ^= true;
    go_to(browser, visit);
}

static void edit_selected(Browser *browser) {
    const Report *report = this_report(browser);
    const Visit *visit = this_visit(browser);
    const Row *row = selected_row(browser);
    /* In the source, a line need not have a cost, and a call stands for the line that makes it. */
    bool in_source = row && visit->page == &source_page;
    while (in_source && row > browser->rows.at && row->kind == ROW_CALL) row--;
    Id line = spot_line(browser, in_source ? visit->subject : selected_spot(browser));
    if (line == NONE) {
        say(browser, "No source line is known for the selection.");
        return;
    }
    Line place = report->profile->lines.at[line];
    if (in_source) place.number = row->index;
    if (!edit_line(report, place)) say(browser, "%s", report->error->text);
}

static void enter_selected(Browser *browser) {
    const Page *page = this_visit(browser)->page;
    const Row *row = selected_row(browser);
    if (row && page->enter(browser, row, true))
        page->enter(browser, row, false);
    else if (!row && tab_of(page) < 0)
        go_back(browser);
    else
        say(browser, "This row leads nowhere.");
}

/* The keys that act on the profile, and so not in a menu. */
static void press_in_tab(Browser *browser, int key) {
    int *shift = &this_visit(browser)->shift;
    if (key == 'f' || key == 'x') filter_selected(browser, key == 'f');
    if (key == 'a' || key == 'i') reshape(browser, key == 'i');
    if (key == 's' || key == 'S') sort_by_next(browser, key == 's' ? 1 : -1);
    if (key == ']' || key == '[') move_to_hot_row(browser, key == ']' ? 1 : -1);
    if (key == '>') *shift = MIN(*shift + SIDEWAYS_COLUMNS, FARTHEST_SHIFT);
    if (key == '<') *shift = MAX(*shift - SIDEWAYS_COLUMNS, 0);
    if (key == 'u') drop_filters(browser);
    if (key == 'e') edit_selected(browser);
    if (key == 'p') browser->no_preview ^= true;
}

static void press(Browser *browser, Press input) {
    const Page *page = this_visit(browser)->page;
    int key = input.key;
    if ((page->press && page->press(browser, input)) || press_movement(browser, key)) return;
    if (tab_of(page) >= 0) press_in_tab(browser, key);
    if (key == INPUT_ENTER || key == INPUT_RIGHT) enter_selected(browser);
    if (key == INPUT_ESCAPE || key == INPUT_LEFT) {
        *browser->query = '\0';
        if (!go_back(browser)) say(browser, "This is where you began. q quits.");
    }
    if (key >= '1' && key < '1' + TAB_COUNT) open_page(browser, tabs[key - '1']);
    if (key == '\t' || key == INPUT_BACK_TAB) open_next_tab(browser, key == '\t' ? 1 : -1);
    if (key == 't' || key == 'v') open_page(browser, key == 't' ? &threads_page : &events_page);
    if (key == '?' || key == 'w') open_page(browser, key == '?' ? &help_page : &warnings_page);
    if (key == '/') search_prompt(browser);
    if (key == 'n' || key == 'N') search_again(browser, key == 'n' ? 1 : -1);
    if (key == 'q' || key == INPUT_ENDED) browser->finished = true;
}

/* Returns the key that the click amounts to. */
static int click(Browser *browser, Press input) {
    for (size_t i = browser->buttons.count; i--;) {
        Button button = browser->buttons.at[i];
        if (input.row != button.strip.row || input.column < button.strip.left ||
            input.column >= button.strip.left + button.strip.width)
            continue;
        if (button.kind == BUTTON_KEY) return button.value;
        if (button.kind == BUTTON_COLUMN) {
            sort_by(browser, button.value ? button.value : UNSORTED);
            break;
        }
        bool again = browser->cursor == (size_t)button.value;
        browser->cursor = button.value;
        if (button.kind == BUTTON_MARK && this_visit(browser)->page == &tree_page) return ' ';
        if (again) return INPUT_ENTER;
        break;
    }
    return INPUT_NONE;
}

void handle_input(Browser *browser, Press input) {
    const Page *page = this_visit(browser)->page;
    size_t visits = browser->history.count, cursor = browser->cursor;
    if (input.key == INPUT_RESIZE) {
        /* Notes are wrapped, and boxes cut, to the width. */
        refill(browser, selected_row(browser));
        return;
    }
    if (input.key == INPUT_NONE) return;
    forget_message(browser);
    if (page == &tree_page || page == &flame_page) leave_trail(browser);
    input.key = input.key == INPUT_CLICK ? click(browser, input) : usual_key(input.key);
    press(browser, input);
    bool stayed = visits == browser->history.count && page == this_visit(browser)->page;
    if (stayed && cursor != browser->cursor) this_visit(browser)->moved = true;
}
