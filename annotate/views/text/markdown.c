/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "views/text/markdown.h"

#include "util/text.h"

/* Names and paths must not become markup or mentions. A comment ends a word invisibly. */
void markdown_put_prose(FILE *out, const char *text) {
    for (uint32_t character; (character = text_next(&text));) {
        if (character < 128 && strchr("\\`*_[]<>&|~$", (int)character)) fputc('\\', out);
        text_put_character(out, text_is_control(character) ? '?' : character);
        if (character == '@' || character == '#') fputs("<!-- -->", out);
    }
}

void markdown_put_code(FILE *out, const char *text) {
    if (!text[0]) return;
    size_t fence = 1;
    for (const char *at = text; (at = strchr(at, '`')); at += strspn(at, "`"))
        if (strspn(at, "`") >= fence) fence = strspn(at, "`") + 1;
    /* One space on each side is dropped again by the renderer. */
    const char *pad = fence > 1 ? " " : "";
    for (size_t i = 0; i < fence; i++) fputc('`', out);
    fputs(pad, out);
    for (uint32_t character; (character = text_next(&text));) {
        if (character == '|') fputc('\\', out);
        text_put_character(out, text_is_control(character) ? '?' : character);
    }
    fputs(pad, out);
    for (size_t i = 0; i < fence; i++) fputc('`', out);
}
