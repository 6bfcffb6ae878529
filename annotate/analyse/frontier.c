/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "analyse/frontier.h"

static bool precedes(Candidate one, Candidate other) {
    return one.cost != other.cost ? one.cost > other.cost : one.id < other.id;
}

void frontier_add(Frontier *frontier, Cost cost, Id id) {
    Candidate fresh = {cost, id};
    size_t at = frontier->count;
    array_push(frontier, fresh);
    for (; at && precedes(fresh, frontier->at[(at - 1) / 2]); at = (at - 1) / 2)
        frontier->at[at] = frontier->at[(at - 1) / 2];
    frontier->at[at] = fresh;
}

Id frontier_take(Frontier *frontier) {
    Candidate *heap = frontier->at, first = heap[0], last = heap[--frontier->count];
    size_t at = 0;
    for (size_t child; (child = 2 * at + 1) < frontier->count; at = child) {
        if (child + 1 < frontier->count && precedes(heap[child + 1], heap[child])) child++;
        if (!precedes(heap[child], last)) break;
        heap[at] = heap[child];
    }
    heap[at] = last;
    return first.id;
}
