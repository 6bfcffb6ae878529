/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "core/text.h"

#include "base/list.h"
#include "base/text.h"

enum { LONGEST_TEXT = 4096 };

const char *program_bytes(Address address, size_t length) {
    static char text[LONGEST_TEXT];
    size_t i = 0;
    for (; i < length && i + 1 < sizeof text; i++) {
        if ((i == 0 || (address + i) % VKI_PAGE_SIZE == 0) && !host_peek(address + i, 1))
            return NULL;
        if (!(text[i] = *(const char *)(address + i))) break;
    }
    text[i] = '\0';
    return text;
}

const char *program_text(Address address) {
    return program_bytes(address, SIZE_MAX);
}

const char *printable(const char *text) {
    static LIST(char) escaped;
    escaped.count = 0;
    for (char spelling[LONGEST_ESCAPE]; *text; text++)
        for (const char *at = text_escape(*text, spelling); *at; at++) *LIST_ADD(escaped) = *at;
    *LIST_ADD(escaped) = '\0';
    return escaped.items;
}

static void add_character(HChar character, void *text) {
    VG_(addToXA)(text, &character);
}

char *format_text(const char *format, ...) {
    XArray *characters = VG_(newXA)(VG_(malloc), "flamegrind", VG_(free), 1);
    va_list arguments;
    va_start(arguments, format);
    VG_(vcbprintf)(add_character, characters, format, arguments);
    va_end(arguments);
    add_character('\0', characters);
    char *text = VG_(strdup)("flamegrind", VG_(indexXA)(characters, 0));
    VG_(deleteXA)(characters);
    return text;
}
