/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "util/graph.h"

static Id key_at(const void *key, size_t index, size_t stride) {
    return *(const Id *)((const char *)key + index * stride);
}

Groups groups_new(size_t group_count, const void *key, size_t count, size_t stride) {
    Groups groups = {allocate(group_count + 2, sizeof(Id)), allocate(count, sizeof(Id))};
    for (size_t i = 0; i < count; i++)
        if (key_at(key, i, stride) != NONE) groups.first[key_at(key, i, stride) + 2]++;
    for (size_t group = 0; group < group_count; group++)
        groups.first[group + 2] += groups.first[group + 1];
    for (size_t i = 0; i < count; i++)
        if (key_at(key, i, stride) != NONE)
            groups.members[groups.first[key_at(key, i, stride) + 1]++] = i;
    return groups;
}

void groups_free(Groups *groups) {
    free(groups->first);
    free(groups->members);
}

/* Tarjan's algorithm, with its own stack: graphs come from files and may be deep. */
typedef struct {
    const Arcs *arcs;
    Groups leaving;
    Id *visit, *lowest, *next_arc, *component;
    Ids path, open;
    size_t visits, components;
} Search;

static void enter(Search *search, Id node) {
    search->visit[node] = search->lowest[node] = search->visits++;
    search->next_arc[node] = search->leaving.first[node];
    array_push(&search->path, node);
    array_push(&search->open, node);
}

static void leave(Search *search, Id node) {
    search->path.count--;
    if (search->lowest[node] == search->visit[node]) {
        while (search->component[node] == NONE)
            search->component[search->open.at[--search->open.count]] = search->components;
        search->components++;
    } else if (search->lowest[node] < search->lowest[array_last(&search->path)]) {
        search->lowest[array_last(&search->path)] = search->lowest[node];
    }
}

static void step(Search *search, Id node) {
    if (search->next_arc[node] == search->leaving.first[node + 1]) {
        leave(search, node);
        return;
    }
    Id to = search->arcs->at[search->leaving.members[search->next_arc[node]++]].to;
    if (search->visit[to] == NONE)
        enter(search, to);
    else if (search->component[to] == NONE && search->visit[to] < search->lowest[node])
        search->lowest[node] = search->visit[to];
}

Id *strong_components(size_t node_count, const Arcs *arcs, size_t *component_count) {
    Search search = {.arcs = arcs,
                     .leaving = group_by(arcs, from, node_count),
                     .visit = allocate_ids(node_count),
                     .lowest = allocate_ids(node_count),
                     .next_arc = allocate_ids(node_count),
                     .component = allocate_ids(node_count)};
    for (Id start = 0; start < node_count; start++) {
        if (search.visit[start] == NONE) enter(&search, start);
        while (search.path.count) step(&search, array_last(&search.path));
    }
    groups_free(&search.leaving);
    free(search.visit);
    free(search.lowest);
    free(search.next_arc);
    array_free(&search.path);
    array_free(&search.open);
    *component_count = search.components;
    return search.component;
}
