/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Writes JSON as it goes, with the commas and escapes. `key` names a value inside an object, and is
 * NULL anywhere else.
 *
 *     Json json = {.out = stdout};
 *     json_object(&json, NULL);                 {
 *     json_text(&json, "name", "main");         "name":"main"
 *     json_array(&json, "costs");               ,"costs":[
 *     json_number(&json, NULL, 7);              7
 *     json_end(&json);                          ]
 *     json_end(&json);                          } and a line's end
 *
 * `<`, `>` and `&` are escaped too, so the result may stand in an HTML script or in CDATA. */
#ifndef FLAMEGRIND_UTIL_JSON_H
#define FLAMEGRIND_UTIL_JSON_H

#include "util/memory.h"

#include <stdio.h>

enum { JSON_DEEPEST = 16 };

typedef struct {
    char closer;
    size_t values;
    const char *indent; /* NULL unless each value has a line of its own */
} JsonLevel;

typedef struct {
    FILE *out;
    bool spaced; /* a space follows each colon, and each comma within a line */

    /* The writer's own. */
    const char *next_indent;
    size_t depth;
    JsonLevel levels[JSON_DEEPEST + 1];
} Json;

void json_object(Json *json, const char *key);
void json_array(Json *json, const char *key);

/* Closes the innermost object or array. The outermost also ends its line. */
void json_end(Json *json);

/* NULL is written as `null`. */
void json_text(Json *json, const char *key, const char *text);

/* Frees the text. */
void json_take_text(Json *json, const char *key, char *text);

void json_number(Json *json, const char *key, uint64_t number);
void json_signed(Json *json, const char *key, int64_t number);
void json_flag(Json *json, const char *key, bool flag);
void json_null(Json *json, const char *key);

/* A number in a form of the caller's, such as "%.15g". It is not escaped. */
void json_formatted(Json *json, const char *key, const char *format, ...) PRINTF_LIKE(3, 4);

/* The next value or closing bracket starts a line, after `indent`. */
void json_break(Json *json, const char *indent);

/* So does each further value of the innermost object or array, but not its closing bracket. */
void json_break_each(Json *json, const char *indent);

/* How many values the innermost object or array has so far. */
size_t json_count(const Json *json);

#endif
