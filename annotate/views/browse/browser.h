/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The browser's state, and the steps from one page to another.
 *
 * Every step pushes a visit onto the history: to another page, into a function, to a zoom or to
 * other filters. Going back pops it, so Esc undoes any of them. A visit is small, and holds no
 * rows. Those are listed afresh from the analyses that its scope keeps.
 *
 *     step              page    subject     scope
 *     (start)           lines               A
 *     Enter             source  demo.c:18   A
 *     f on strcmp       source  demo.c:18   B, focused, which goes when this visit does
 *     4                 tree                B
 */
#ifndef FLAMEGRIND_VIEWS_BROWSE_BROWSER_H
#define FLAMEGRIND_VIEWS_BROWSE_BROWSER_H

#include "report/machine_rows.h"
#include "report/places.h"
#include "views/browse/page.h"
#include "views/browse/scope.h"

enum { UNSORTED = -1 };

typedef struct {
    const Page *page;
    Scope *scope;
    bool owns_scope;
    Spot subject; /* the selection on arrival; what the calls, source or machine code are of */
    bool moved;   /* the cursor has left the row that was chosen for the subject */
    Row selected; /* while a later visit is shown */
    int offset;   /* the same: rows between the top and the cursor */
    int sort;     /* a column */
    int shift;    /* columns by which text is scrolled sideways */
    Id zoom;      /* a node of the flame graph */
    bool inverted, all_frames;
} Visit;

/* Where a click means a key, a row or a column to sort by. */
typedef enum { BUTTON_KEY, BUTTON_ROW, BUTTON_MARK, BUTTON_COLUMN } ButtonKind;

typedef struct {
    Strip strip;
    ButtonKind kind;
    int value;
} Button;

struct Browser {
    ARRAY(Visit) history;
    Ids trail; /* the functions from the root to the node that was selected last */

    /* The page that is shown */
    Rows rows;
    Fields fields;
    const char *title; /* or NULL */
    size_t cursor, top;
    Arena texts;
    Listings listings;
    MachineRows machine;

    /* The screen that is shown */
    Area body;
    ARRAY(Button) buttons;
    Arena scratch;
    char *message; /* until the next key */

    char query[200];
    bool typing, no_preview, finished;
};

static inline Visit *this_visit(Browser *browser) {
    return &array_last(&browser->history);
}

static inline Scope *this_scope(Browser *browser) {
    return this_visit(browser)->scope;
}

static inline const Report *this_report(Browser *browser) {
    return this_scope(browser)->report;
}

/* NULL where no row can be selected. */
const Row *selected_row(Browser *browser);

/* The selected row's spot, with the subject's line if that is in the same function. */
Spot selected_spot(Browser *browser);

/* The spot's line, else its function's hottest, else where that is defined; or NONE. */
Id spot_line(Browser *browser, Spot spot);

/* A visit like this one, to a page. What is selected goes along as its subject. */
Visit visit_to(Browser *browser, const Page *page);

/* Pushes a visit, and selects the row that fits its subject best. */
void go_to(Browser *browser, Visit visit);

/* Pushes a visit to another row of this page. */
void go_within(Browser *browser, const Row *row);

/* Goes to the most telling page on a spot: its source, else its calls, else its machine code. It
 * works like Page.enter. */
const char *go_into(Browser *browser, Spot spot, bool dry);

/* Shows the page under other filters, or says why not. */
void go_filtered(Browser *browser, const Filters *filters);

/* False at the start of the history. */
bool go_back(Browser *browser);

/* Lists the rows again, and keeps `row` selected, which is revealed if it is not listed. */
void refill(Browser *browser, const Row *row);

/* Lists all rows, even those that are closed, until the next refill(). */
void fill_everything(Browser *browser);

/* Shows a message in place of the keys. */
void say(Browser *browser, const char *format, ...) PRINTF_LIKE(2, 3);

void forget_message(Browser *browser);

void browser_free(Browser *browser);

#endif
