/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Growable arrays, and sorting. A zeroed list is empty. */
#ifndef FLAMEGRIND_LIST_H
#define FLAMEGRIND_LIST_H

#include "base/host.h"

#define LIST(type)                                                                                 \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

/* Makes room for one more item and yields its address. Earlier addresses go stale. */
#define LIST_ADD(list)                                                                             \
    (!(list).items || (list).count == (list).capacity                                              \
         ? (void)((list).items = list_grow((list).items, &(list).capacity, sizeof *(list).items))  \
         : (void)0,                                                                                \
     &(list).items[(list).count++])

#define LIST_BYTES(list) ((list).capacity * sizeof *(list).items)

#define LIST_RELEASE(list)                                                                         \
    (host_release((list).items, LIST_BYTES(list)), (list).items = NULL,                            \
     (list).count = (list).capacity = 0)

/* A stable sort by each item's first member, which must be a uint64_t. */
#define LIST_SORT(list) sort_by_key((list).items, (list).count, sizeof *(list).items)

/* How many items of a list sorted that way have a key of at most `key`. */
#define LIST_RANK(list, key) rank_by_key((list).items, (list).count, sizeof *(list).items, key)

void *list_grow(void *items, size_t *capacity, size_t item_size);
void sort_by_key(void *items, size_t count, size_t item_size);
size_t rank_by_key(const void *items, size_t count, size_t item_size, uint64_t key);

#endif
