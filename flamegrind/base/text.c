/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "base/text.h"

#include "base/arena.h"
#include "base/table.h"

size_t text_span(const char *text, char stop) {
    size_t length = 0;
    while (text[length] && text[length] != stop) length++;
    return length;
}

size_t text_length(const char *text) {
    return text_span(text, '\0');
}

int text_compare(const char *left, const char *right) {
    while (*left && *left == *right) left++, right++;
    return (unsigned char)*left - (unsigned char)*right;
}

bool text_equal(const char *left, const char *right) {
    return text_compare(left, right) == 0;
}

bool text_starts(const char *text, const char *prefix) {
    while (*prefix && *text == *prefix) text++, prefix++;
    return !*prefix;
}

const char *text_find(const char *text, const char *part) {
    for (; *text; text++)
        if (text_starts(text, part)) return text;
    return NULL;
}

const char *text_escape(char character, char spelling[LONGEST_ESCAPE]) {
    unsigned char byte = (unsigned char)character;
    char *at = spelling;
    if (byte >= ' ' && byte != '\\' && byte != 0x7f) {
        *at++ = character;
    } else {
        *at++ = '\\';
        *at++ = 'x';
        *at++ = hex_digit(byte >> 4);
        *at++ = hex_digit(byte);
    }
    *at = '\0';
    return spelling;
}

const char *text_intern(const char *text) {
    static Table known;
    uint64_t hash = 0;
    for (const char *at = text; *at; at++) hash = hash_mix(hash, (unsigned char)*at);
    for (uint64_t collisions = 0;; collisions++) {
        char *copy = table_get(&known, hash, collisions);
        if (!copy) {
            copy = arena_text(&permanent, text, text_length(text));
            table_put(&known, hash, collisions, copy);
        }
        if (text_equal(copy, text)) return copy;
    }
}
