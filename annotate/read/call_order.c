/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "read/call_order.h"

typedef struct {
    double readiness;
    Id component, node;
} Candidate;

typedef ARRAY(Candidate) Heap;

/* Components go in topological order. Within a cycle, the next node is the one with the largest
 * part of its callers' weight placed already. */
static bool before(Candidate a, Candidate b) {
    if (a.component != b.component) return a.component > b.component;
    return a.readiness != b.readiness ? a.readiness > b.readiness : a.node < b.node;
}

static void heap_push(Heap *heap, Candidate candidate) {
    array_push(heap, candidate);
    size_t at = heap->count - 1;
    for (; at && before(candidate, heap->at[(at - 1) / 2]); at = (at - 1) / 2)
        heap->at[at] = heap->at[(at - 1) / 2];
    heap->at[at] = candidate;
}

static Id heap_pop(Heap *heap) {
    Id top = heap->at[0].node;
    Candidate last = heap->at[--heap->count];
    size_t at = 0;
    for (size_t child; (child = 2 * at + 1) < heap->count; at = child) {
        if (child + 1 < heap->count && before(heap->at[child + 1], heap->at[child])) child++;
        if (!before(heap->at[child], last)) break;
        heap->at[at] = heap->at[child];
    }
    heap->at[at] = last;
    return top;
}

CallOrder call_order(size_t node_count, const Arcs *arcs, const double *weights) {
    size_t components, placed_count = 0;
    CallOrder order = {allocate_ids(node_count), allocate_ids(node_count),
                       strong_components(node_count, arcs, &components)};
    Groups leaving = group_by(arcs, from, node_count);
    double *incoming = allocate(node_count, sizeof *incoming);
    double *placed = allocate(node_count, sizeof *placed);
    for (size_t i = 0; i < arcs->count; i++)
        if (arcs->at[i].from != arcs->at[i].to) incoming[arcs->at[i].to] += weights[i];
    Heap heap = {0};
    for (Id node = 0; node < node_count; node++)
        heap_push(&heap, (Candidate){0, order.component[node], node});
    while (heap.count) {
        Id node = heap_pop(&heap);
        if (order.rank[node] != NONE) continue;
        order.rank[node] = placed_count;
        order.nodes[placed_count++] = node;
        each_member(arc, &leaving, node) {
            Id to = arcs->at[*arc].to;
            if (order.rank[to] != NONE) continue;
            placed[to] += weights[*arc];
            heap_push(&heap, (Candidate){placed[to] / incoming[to], order.component[to], to});
        }
    }
    array_free(&heap);
    free(incoming);
    free(placed);
    groups_free(&leaving);
    return order;
}

void call_order_free(CallOrder *order) {
    free(order->nodes);
    free(order->rank);
    free(order->component);
}
