/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "util/text.h"

#include "util/error.h"

#include <limits.h>
#include <locale.h>
#include <wchar.h>

enum { REPLACEMENT_CHARACTER = 0xfffd, LAST_CHARACTER = 0x10ffff };

/* Text is UTF-8 whatever the user's locale is, so that output is repeatable. Returns the locale to
 * go back to. */
static locale_t use_utf8(void) {
    static locale_t utf8;
    if (!utf8) utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
    if (!utf8) fail("the C library has no locale C.UTF-8; install the package libc-bin");
    return uselocale(utf8);
}

uint32_t text_next(const char **text) {
    if (!**text) return 0;
    if ((unsigned char)**text < 0x80) return (unsigned char)*(*text)++;
    wchar_t character;
    size_t available = strnlen(*text, MB_LEN_MAX);
    locale_t before = use_utf8();
    size_t length = mbrtowc(&character, *text, available, &(mbstate_t){0});
    uselocale(before);
    bool valid = length <= available && character <= LAST_CHARACTER;
    *text += valid ? length : 1;
    return valid ? (uint32_t)character : REPLACEMENT_CHARACTER;
}

bool text_is_control(uint32_t character) {
    return character < 0x20 || (character >= 0x7f && character < 0xa0) ||
           (character >= 0x2028 && character <= 0x202e) ||
           (character >= 0x2066 && character <= 0x2069);
}

void text_put_character(FILE *out, uint32_t character) {
    if (character < 0x80) {
        putc_unlocked((int)character, out);
        return;
    }
    locale_t before = use_utf8();
    fprintf(out, "%lc", (wint_t)character);
    uselocale(before);
}

static void put_safe_character(FILE *out, uint32_t character) {
    text_put_character(out, text_is_control(character) ? '?' : character);
}

void text_put_safe(FILE *out, const char *text) {
    while (*text) put_safe_character(out, text_next(&text));
}

static int character_width(uint32_t character) {
    if (character < 0x300 || text_is_control(character)) return 1;
    locale_t before = use_utf8();
    int width = wcwidth((wchar_t)character);
    uselocale(before);
    return width < 0 ? 1 : width;
}

int text_width(const char *text) {
    int width = 0;
    while (*text) width += character_width(text_next(&text));
    return width;
}

static int put_start(FILE *out, const char *text, int room) {
    int used = 0;
    while (*text) {
        uint32_t character = text_next(&text);
        if (used + character_width(character) > room) break;
        used += character_width(character);
        put_safe_character(out, character);
    }
    return used;
}

const char *text_without_scopes(const char *text, int width) {
    const char *tail = text;
    int depth = 0, left = text_width(text), tail_width = left;
    for (const char *at = text; *at && tail_width > width && !starts_with(at, "operator");) {
        uint32_t c = text_next(&at);
        left -= character_width(c);
        depth += (c == '<' || c == '(' || c == '[') - (c == '>' || c == ')' || c == ']');
        if (depth || !*at || *at == '{' ||
            !(c == '/' || (c == ':' && at - text > 1 && at[-2] == ':')))
            continue;
        tail = at;
        tail_width = left;
    }
    return tail;
}

int text_put_fitted(FILE *out, const char *text, int width, Cut cut) {
    if (cut == CUT_COMMAND) {
        const char *slash = memrchr(text, '/', strcspn(text, " "));
        if (slash && text_width(text) > width) text = slash + 1;
        cut = CUT_END;
    }
    if (cut == CUT_SCOPES) text = text_without_scopes(text, width);
    if (cut == CUT_SCOPES && (strpbrk(text, "({") || !strchr(text, '.'))) cut = CUT_END;
    int left = text_width(text);
    if (width <= 0) return 0;
    if (left <= width) return put_start(out, text, width);
    int used = cut == CUT_START ? 0 : put_start(out, text, cut == CUT_END ? width - 1 : width / 2);
    text_put_character(out, 0x2026);
    used++;
    if (cut == CUT_END) return used;
    while (left > width - used) left -= character_width(text_next(&text));
    return used + put_start(out, text, left);
}

void text_put_record(FILE *out, const char *text, size_t length) {
    for (size_t i = 0; i < length; i++) {
        unsigned char byte = text[i];
        if (byte < 0x20 || byte == 0x7f || byte == '\\')
            fprintf(out, "\\x%02x", byte);
        else
            putc_unlocked(byte, out);
    }
}

bool ends_with(const char *text, const char *end) {
    size_t length = strlen(text), end_length = strlen(end);
    return length >= end_length && strcmp(text + length - end_length, end) == 0;
}

const char *base_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}
