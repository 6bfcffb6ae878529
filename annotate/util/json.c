/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "util/json.h"

#include "util/text.h"

#include <assert.h>
#include <inttypes.h>

static void put_string(FILE *out, const char *text) {
    putc_unlocked('"', out);
    while (*text) {
        uint32_t c = text_next(&text);
        if (c == '"' || c == '\\')
            fprintf(out, "\\%c", (int)c);
        else if (text_is_control(c) || c == '<' || c == '>' || c == '&' || (c | 1) == 0xffff)
            fprintf(out, "\\u%04x", c);
        else
            text_put_character(out, c);
    }
    putc_unlocked('"', out);
}

static void start_line(Json *json, const char *indent) {
    putc_unlocked('\n', json->out);
    fputs(indent, json->out);
    json->next_indent = NULL;
}

static void start_value(Json *json, const char *key) {
    JsonLevel *level = &json->levels[json->depth];
    const char *indent = json->next_indent ? json->next_indent : level->indent;
    bool follows = json->depth && level->values++;
    if (follows) putc_unlocked(',', json->out);
    if (indent)
        start_line(json, indent);
    else if (follows && json->spaced)
        putc_unlocked(' ', json->out);
    if (!key) return;
    put_string(json->out, key);
    fputs(json->spaced ? ": " : ":", json->out);
}

static void open_level(Json *json, const char *key, const char brackets[2]) {
    assert(json->depth < JSON_DEEPEST);
    start_value(json, key);
    putc_unlocked(brackets[0], json->out);
    json->levels[++json->depth] = (JsonLevel){.closer = brackets[1]};
}

void json_object(Json *json, const char *key) {
    open_level(json, key, "{}");
}

void json_array(Json *json, const char *key) {
    open_level(json, key, "[]");
}

void json_end(Json *json) {
    assert(json->depth);
    if (json->next_indent) start_line(json, json->next_indent);
    putc_unlocked(json->levels[json->depth--].closer, json->out);
    if (!json->depth) putc_unlocked('\n', json->out);
}

void json_text(Json *json, const char *key, const char *text) {
    start_value(json, key);
    if (text)
        put_string(json->out, text);
    else
        fputs("null", json->out);
}

void json_take_text(Json *json, const char *key, char *text) {
    json_text(json, key, text);
    free(text);
}

void json_formatted(Json *json, const char *key, const char *format, ...) {
    start_value(json, key);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(json->out, format, arguments);
    va_end(arguments);
}

void json_number(Json *json, const char *key, uint64_t number) {
    json_formatted(json, key, "%" PRIu64, number);
}

void json_signed(Json *json, const char *key, int64_t number) {
    json_formatted(json, key, "%" PRId64, number);
}

void json_flag(Json *json, const char *key, bool flag) {
    json_formatted(json, key, "%s", flag ? "true" : "false");
}

void json_null(Json *json, const char *key) {
    json_text(json, key, NULL);
}

void json_break(Json *json, const char *indent) {
    json->next_indent = indent;
}

void json_break_each(Json *json, const char *indent) {
    json->levels[json->depth].indent = indent;
}

size_t json_count(const Json *json) {
    return json->levels[json->depth].values;
}
