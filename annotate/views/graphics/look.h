/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Names, colours and captions, the same in every picture. */
#ifndef FLAMEGRIND_VIEWS_GRAPHICS_LOOK_H
#define FLAMEGRIND_VIEWS_GRAPHICS_LOOK_H

#include "compare/comparison.h"
#include "report/places.h"
#include "report/warnings.h"

/* A function as a picture shows it. A comparison's frames come from two reports. */
typedef struct {
    const Report *report;
    Id function; /* NONE for the root of a tree */
    bool inlined;
} Shown;

Shown match_shown(const Comparison *comparison, Id match, bool inlined);

const char *shown_name(Shown shown);
const char *shown_full_name(Shown shown);

/* Such as "your code, inlined, main.c:12". The caller frees it. */
char *shown_about(Shown shown);

/* A paint is a class of web/light.css and web/dark.css. */
const char *shown_paint(Shown shown);
const char *change_paint(Cost before, Cost after);

/* The command and the caveats, for a format with room for a title alone. The caller frees it. */
char *captioned_command(const Report *report);

/* A copy as text_put_fitted() writes it: safe, valid UTF-8. The caller frees it. */
char *fitted_text(const char *text, int columns);

#endif
