/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "util/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { ARENA_CHUNK = 1 << 16 };

static void *checked(void *memory) {
    if (!memory) fail("out of memory; close other programs, or record a shorter run");
    return memory;
}

void *allocate(size_t count, size_t size) {
    return checked(calloc(count ? count : 1, size));
}

void *reallocate(void *memory, size_t count, size_t size) {
    return checked(reallocarray(memory, count ? count : 1, size));
}

void free_all(void *const *blocks, size_t count) {
    for (size_t i = 0; i < count; i++) free(blocks[i]);
}

Id *allocate_ids(size_t count) {
    return memset(reallocate(NULL, count, sizeof(Id)), 0xff, count * sizeof(Id));
}

char *copy_string(const char *text) {
    return checked(strdup(text));
}

char *format_arguments(const char *format, va_list arguments) {
    char *text = NULL;
    return checked(vasprintf(&text, format, arguments) < 0 ? NULL : text);
}

char *format_string(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = format_arguments(format, arguments);
    va_end(arguments);
    return text;
}

void *array_grown(void *elements, size_t *capacity, size_t needed, size_t size) {
    if (needed >= NONE) fail("a table passed its limit of %u entries; record a shorter run", NONE);
    size_t doubled = *capacity ? 2 * *capacity : 8;
    *capacity = needed > doubled ? needed : doubled;
    return reallocate(elements, *capacity, size);
}

char *arena_copy(Arena *arena, const char *text, size_t length) {
    if (length >= arena->left) {
        arena->left = length < ARENA_CHUNK ? ARENA_CHUNK : length + 1;
        arena->next = reallocate(NULL, arena->left, 1);
        array_push(&arena->chunks, arena->next);
    }
    char *copy = arena->next;
    if (length) memcpy(copy, text, length);
    copy[length] = '\0';
    arena->next += length + 1;
    arena->left -= length + 1;
    return copy;
}

char *arena_format(Arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = format_arguments(format, arguments);
    va_end(arguments);
    char *copy = arena_copy(arena, text, strlen(text));
    free(text);
    return copy;
}

void arena_free(Arena *arena) {
    array_each(chunk, &arena->chunks) free(*chunk);
    array_free(&arena->chunks);
    *arena = (Arena){0};
}
