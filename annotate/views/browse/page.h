/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What a page of the browser is: a list of rows, and what Enter does on one. Moving, sorting,
 * searching, drawing and following the selection are common to all, and work from the rows alone.
 */
#ifndef FLAMEGRIND_VIEWS_BROWSE_PAGE_H
#define FLAMEGRIND_VIEWS_BROWSE_PAGE_H

#include "views/browse/screen.h"
#include "views/text/table.h"

typedef struct Browser Browser;

/* What a row stands for, in the new run. Either may be NONE. */
typedef struct {
    Id function, line;
} Spot;

#define NO_SPOT ((Spot){NONE, NONE})

/* How a column shows a row. */
typedef enum {
    SHOW_HEAT, /* a share, styled by its size */
    SHOW_BAR,
    SHOW_SHARE,
    SHOW_COST,
    SHOW_ROUNDED_COST,
    SHOW_COUNT,
    SHOW_ROUNDED,
    SHOW_RATIO, /* in thousandths */
    SHOW_CALLS, /* a count, or "inlined" */
    SHOW_CHANGE,
    SHOW_CHANGE_SHARE,
    SHOW_NAME, /* from here on, one of the row's Words */
    SHOW_PLACE,
    SHOW_TEXT,
} Format;

typedef struct {
    Format format;
    Column column; /* a SHOW_COST with no title is named after the event */
} Field;

/* A page's columns. Those with figures come first. */
typedef struct {
    const Field *at;
    size_t count;
} Fields;

#define FIELDS(array) ((Fields){array, COUNT_OF(array)})

/* clang-format off */
#define CHANGE_FIELDS \
    {SHOW_CHANGE, {"change", .right = true, .spare = 3}}, \
    {SHOW_CHANGE_SHARE, {"of total", .right = true}}, \
    {SHOW_ROUNDED_COST, {"before", .right = true, .spare = 4}}, \
    {SHOW_ROUNDED_COST, {"after", .right = true, .spare = 4}}
/* clang-format on */

typedef enum {
    ROW_ITEM,
    ROW_CALL, /* a call that is made by, or to, an item */
    ROW_REST, /* what is too small to list */
    ROW_NOTE, /* from here on, text across the columns that cannot be selected */
    ROW_HEADING,
    ROW_SOURCE,
} RowKind;

enum { MOST_FIGURES = 6 };

typedef struct {
    RowKind kind;
    Id index; /* into the page's analysis; with the kind, it tells the row from all others */
    Spot spot;
    uint32_t last_line; /* where the row spans lines: a number in the same file */
    Id call_line;       /* where it is called, or UNKNOWN_LINE */
    uint32_t depth;
    const char *mark;           /* after the indentation, or NULL */
    const char *text;           /* what a note says */
    Cost figures[MOST_FIGURES]; /* per column; 0 is left blank */
    uint8_t fallen;             /* per column, a bit for a change that is downwards */
    bool inlined;
} Row;

typedef ARRAY(Row) Rows;

/* They may be NULL, and need last only until the next screen is drawn. */
typedef struct {
    const char *name, *place, *text;
    Style name_style, text_style;
    Style place_style; /* plain stands for that of places */
} Words;

/* Some rows of the screen. */
typedef struct {
    int top, height;
} Area;

typedef struct {
    const char *name;
    bool previews; /* the selection's source is shown below it */
    bool sorts;

    /* Adds the rows, and sets the browser's fields and title. With `everything`, what is closed is
     * listed too. */
    void (*fill)(Browser *browser, bool everything);
    Words (*words)(Browser *browser, const Row *row);

    /* Returns what Enter does on the row, in a word or two; and unless `dry`, does it. */
    const char *(*enter)(Browser *browser, const Row *row, bool dry);

    /* The rest may be NULL. */
    void (*reveal)(Browser *browser, const Row *row); /* makes one of `everything` visible */
    const Row *(*find)(Browser *browser, Spot spot);  /* the row to start on, or NULL */
    bool (*press)(Browser *browser, Press input);     /* true if it took the key */
    void (*draw)(Browser *browser, Area area);        /* in place of the table */
    const char *(*describe)(Browser *browser, const Row *row); /* in place of its spot's costs */
    const char *hints;                                         /* "KEY what|KEY what" */
} Page;

extern const Page lines_page, loops_page, functions_page, tree_page, calls_page, flame_page,
    source_page, machine_page, threads_page, events_page, help_page, warnings_page;

#endif
