/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "base/list.h"

/* Items are moved as words, whatever their type. */
typedef uint64_t __attribute__((may_alias)) Word;

void *list_grow(void *items, size_t *capacity, size_t item_size) {
    size_t old_size = *capacity * item_size;
    *capacity = *capacity ? 2 * *capacity : 4;
    void *larger = host_allocate(*capacity * item_size);
    if (items) __builtin_memcpy(larger, items, old_size);
    host_release(items, old_size);
    return larger;
}

static void merge_sort(Word *items, Word *spare, size_t count, size_t width) {
    if (count < 2) return;
    Word *right = items + count / 2 * width, *end = items + count * width;
    merge_sort(items, spare, count / 2, width);
    merge_sort(right, spare, count - count / 2, width);
    if (*(right - width) <= *right) return;

    Word *left = spare, *left_end = spare;
    for (const Word *word = items; word < right; word++) *left_end++ = *word;
    while (left < left_end) {
        Word **from = right < end && *right < *left ? &right : &left;
        for (size_t i = 0; i < width; i++) *items++ = *(*from)++;
    }
}

void sort_by_key(void *items, size_t count, size_t item_size) {
    if (count < 2) return;
    size_t spare_size = count / 2 * item_size;
    Word *spare = host_allocate(spare_size);
    merge_sort(items, spare, count, item_size / sizeof(Word));
    host_release(spare, spare_size);
}

size_t rank_by_key(const void *items, size_t count, size_t item_size, uint64_t key) {
    size_t low = 0, high = count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (*(const Word *)((const char *)items + middle * item_size) <= key)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}
