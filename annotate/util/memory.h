/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Allocation that never returns NULL, growable arrays, and an arena for strings. */
#ifndef FLAMEGRIND_UTIL_MEMORY_H
#define FLAMEGRIND_UTIL_MEMORY_H

#include "util/error.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

/* An index into one of the model's tables. */
typedef uint32_t Id;
#define NONE UINT32_MAX

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

#define NEVER_NULL __attribute__((returns_nonnull))

/* Zeroed memory for free(). */
NEVER_NULL void *allocate(size_t count, size_t size);
NEVER_NULL void *reallocate(void *memory, size_t count, size_t size);

void free_all(void *const *blocks, size_t count);
#define free_each(...) free_all((void *[]){__VA_ARGS__}, COUNT_OF(((void *[]){__VA_ARGS__})))

/* `count` ids, all NONE. */
NEVER_NULL Id *allocate_ids(size_t count);

NEVER_NULL char *copy_string(const char *text);
NEVER_NULL char *format_string(const char *format, ...) PRINTF_LIKE(1, 2);
NEVER_NULL char *format_arguments(const char *format, va_list arguments) PRINTF_LIKE(1, 0);

/* A growable array. Zeroed, it is empty. Growing moves the elements, so the value given to
 * array_push must not be read from the same array. */
#define ARRAY(type)                                                                                \
    struct {                                                                                       \
        type *at;                                                                                  \
        size_t count, capacity;                                                                    \
    }

typedef ARRAY(Id) Ids;
typedef ARRAY(const char *) Strings;

NEVER_NULL void *array_grown(void *elements, size_t *capacity, size_t needed, size_t size);

#define array_reserve(array, needed)                                                               \
    ((array)->at && (needed) <= (array)->capacity                                                  \
         ? (void)0                                                                                 \
         : (void)((array)->at =                                                                    \
                      array_grown((array)->at, &(array)->capacity, needed, sizeof *(array)->at)))

#define array_push(array, ...)                                                                     \
    do {                                                                                           \
        array_reserve(array, (array)->count + 1);                                                  \
        (array)->at[(array)->count] = (__VA_ARGS__);                                               \
        (array)->count++;                                                                          \
    } while (0)

#define array_last(array) ((array)->at[(array)->count - 1])

#define array_free(array)                                                                          \
    (free((void *)(array)->at), (array)->at = NULL, (array)->count = (array)->capacity = 0)

/* Sorts with a qsort_r() comparison, which receives `data` as its third argument. */
#define array_sort(array, compare, data)                                                           \
    ((array)->count ? qsort_r((array)->at, (array)->count, sizeof *(array)->at, compare, data)     \
                    : (void)0)

/* Declares `item`, a pointer to each element in turn. The array must not grow meanwhile. */
#define array_each(item, array)                                                                    \
    for (__typeof__(*(array)->at) *item = (array)->at,                                             \
                                  *item##_end = (array)->count ? item + (array)->count : item;     \
         item != item##_end; item++)

/* -1, 0 or 1, for comparison functions. */
#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

/* Strings that are freed together. Zeroed, it is empty. */
typedef struct {
    ARRAY(char *) chunks;
    char *next;
    size_t left;
} Arena;

/* A copy of `length` bytes, with a NUL after them. */
NEVER_NULL char *arena_copy(Arena *arena, const char *text, size_t length);
NEVER_NULL char *arena_format(Arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);
void arena_free(Arena *arena);

#endif
