/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Grouping by id, and the cycles of directed graphs. */
#ifndef FLAMEGRIND_UTIL_GRAPH_H
#define FLAMEGRIND_UTIL_GRAPH_H

#include "util/memory.h"

/* Group g holds members[first[g]] up to members[first[g + 1]], in rising order. */
typedef struct {
    Id *first, *members;
} Groups;

/* Groups the indexes of `count` structs, `stride` bytes apart, by the Id field that `key` points to
 * in the first. Those whose key is NONE are left out. */
Groups groups_new(size_t group_count, const void *key, size_t count, size_t stride);
void groups_free(Groups *groups);

#define group_by(array, field, group_count)                                                        \
    groups_new(group_count, (array)->count ? &(array)->at->field : NULL, (array)->count,           \
               sizeof *(array)->at)

/* Declares `member`, a pointer to each index of a group in turn. */
#define each_member(member, groups, group)                                                         \
    for (const Id *member = (groups)->members + (groups)->first[group];                            \
         member < (groups)->members + (groups)->first[(group) + 1]; member++)

typedef struct {
    Id from, to;
} Arc;

typedef ARRAY(Arc) Arcs;

/* Gives each node the number of its strongly connected component, such that every arc between two
 * components leads to the lower number. The caller frees the result. */
Id *strong_components(size_t node_count, const Arcs *arcs, size_t *component_count);

#endif
