/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Binary search. */
#ifndef FLAMEGRIND_UTIL_SEARCH_H
#define FLAMEGRIND_UTIL_SEARCH_H

#include <stddef.h>

/* The rank of a key among `count` sorted elements: how many of them come before it. The last
 * argument says whether the element that `item` points at does. So the last range that starts at or
 * before an address is the one before
 *
 *     rank_among(range, ranges, count, range->start <= address)
 */
#define rank_among(item, elements, count, ...)                                                     \
    __extension__({                                                                                \
        size_t item##_low = 0, item##_high = (count);                                              \
        while (item##_low < item##_high) {                                                         \
            size_t item##_middle = item##_low + (item##_high - item##_low) / 2;                    \
            const __typeof__(*(elements)) *(item) = &(elements)[item##_middle];                    \
            if (__VA_ARGS__)                                                                       \
                item##_low = item##_middle + 1;                                                    \
            else                                                                                   \
                item##_high = item##_middle;                                                       \
        }                                                                                          \
        item##_low;                                                                                \
    })

/* The same, for an ARRAY. */
#define array_rank(item, array, ...) rank_among(item, (array)->at, (array)->count, __VA_ARGS__)

#endif
