/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The terminal, taken over: all that the browser knows of curses. There is one screen. Text is made
 * safe on its way out, and the terminal is put back however the process ends, short of SIGKILL. */
#ifndef FLAMEGRIND_VIEWS_BROWSE_SCREEN_H
#define FLAMEGRIND_VIEWS_BROWSE_SCREEN_H

#include "views/text/terminal.h"

/* Whether `out` is a terminal that can be taken over. Keys come from the controlling terminal, so
 * standard input may be anything. */
bool screen_possible(FILE *out, Error *error);

bool screen_open(FILE *out, bool color, Error *error);
void screen_close(void);

/* Lends the terminal to a program. Returns its wait status, or PROCESS_NOT_STARTED. */
int screen_run(const char *const *words);

int screen_width(void);
int screen_height(void);

/* Whether Look.background shows. */
bool screen_has_backgrounds(void);

typedef struct {
    Style style;
    int background; /* one of xterm's 256 colours, under black text; 0 for the terminal's own */
    bool selected, found;
} Look;

/* Part of one row. */
typedef struct {
    int row, left, width;
} Strip;

void screen_erase(void);

/* Returns the columns taken. What is outside the screen is dropped. */
int screen_text(Strip strip, Look look, const char *text, Cut cut);

/* Repeats a character that is one column wide. */
void screen_fill(Strip strip, Look look, const char *character);

/* Shows what was drawn. */
void screen_show(void);

/* Says at once, in the last row, that the next screen will take a while. */
void screen_show_working(void);

/* A key is a Unicode character, or one of these. */
enum {
    INPUT_NONE = 0x110000,
    INPUT_RESIZE,
    INPUT_ENDED, /* the terminal has gone */
    INPUT_ENTER,
    INPUT_ESCAPE,
    INPUT_BACKSPACE,
    INPUT_BACK_TAB,
    INPUT_UP,
    INPUT_DOWN,
    INPUT_LEFT,
    INPUT_RIGHT,
    INPUT_PAGE_UP,
    INPUT_PAGE_DOWN,
    INPUT_HOME,
    INPUT_END,
    INPUT_CLICK,
    INPUT_WHEEL_UP,
    INPUT_WHEEL_DOWN,
};

#define CONTROL(letter) ((letter)&0x1f)

typedef struct {
    int key;
    int row, column; /* of a click */
} Press;

/* Waits. */
Press screen_input(void);

#endif
