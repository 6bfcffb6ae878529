/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Names, colours and captions, the same in every picture. */
#ifndef FLAMEGRIND_VIEWS_GRAPHICS_LOOK_H
#define FLAMEGRIND_VIEWS_GRAPHICS_LOOK_H

#include "analyse/caveats.h"
#include "compare/comparison.h"

/* A function as a picture shows it. A comparison's frames come from two reports. */
typedef struct {
    const Report *report;
    Id function; /* NONE for the root of a tree */
    bool inlined;
} Shown;

Shown routine_shown(const Comparison *comparison, Id routine, bool inlined);

const char *shown_name(Shown shown);
const char *shown_full_name(Shown shown);

/* Such as "your code, inlined, main.c:12". The caller frees it. */
char *shown_about(Shown shown);

/* A paint is a class of web/light.css and web/dark.css. */
const char *shown_paint(Shown shown);
const char *change_paint(Cost before, Cost after);

bool event_is_time(const Event *event);

/* What follows an amount of the event: "instructions", "CPU time". */
const char *event_noun(const Event *event);

/* The command and the caveats, for a format with room for a title alone. The caller frees it. */
char *captioned_command(const Profile *profile);

/* The command, or the profile's path where it names none. */
const char *picture_title(const Profile *profile);

/* The caveats of one profile, or of both sides of a comparison. */
typedef struct {
    size_t count;
    char text[SIDES * COUNT_OF((Caveats){0}.text)]
             [sizeof((Caveats){0}.text[0]) + sizeof "Before: "];
} Remarks;

Remarks profile_remarks(const Profile *profile);
Remarks comparison_remarks(const Comparison *comparison);

/* A copy as text_put_fitted() writes it: safe, valid UTF-8. The caller frees it. */
char *fitted_text(const char *text, int columns);

#endif
