/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "analyse/tree.h"
#include "compare/changes.h"

static void merge_side(TreeChanges *merged, Map *children, const Tree *tree, const Id *routine_of,
                       Side side) {
    Id *node_of = allocate(tree->count, sizeof(Id));
    for (Id id = 0; id < tree->count; id++) {
        const TreeNode *node = &tree->at[id];
        if (id > 0) {
            Id parent = node_of[node->parent], routine = routine_of[node->function];
            node_of[id] = map_intern(children, key_pair(parent, routine), (Id)merged->count);
            if (node_of[id] == merged->count)
                array_push(merged, (NodeChange){routine, parent, node->depth, .inlined = true});
        }
        NodeChange *change = &merged->at[node_of[id]];
        change->self[side] += node->self;
        change->inclusive[side] += node->inclusive;
        change->inlined &= node->inlined;
    }
    free(node_of);
}

TreeChanges tree_changes(const Comparison *comparison, bool inverted) {
    TreeChanges merged = {0};
    Map children = {0};
    array_push(&merged, (NodeChange){.routine = NONE, .parent = NONE});
    for (Side side = BEFORE; side < SIDES; side++) {
        /* Whole, since a node that only one side had pruned would look added or removed. */
        Tree tree = tree_build(comparison->side[side]->profile, (TreeShape){.inverted = inverted});
        merge_side(&merged, &children, &tree, comparison->routine_of[side], side);
        array_free(&tree);
    }
    map_free(&children);
    return merged;
}

static Ids changed_nodes(const TreeChanges *tree, Cost least) {
    Ids nodes = {0};
    bool *above_a_change = allocate(tree->count, sizeof(bool));
    for (Id id = (Id)tree->count; id-- > 1;) {
        const NodeChange *node = &tree->at[id];
        if (!above_a_change[id] && change_size(node->inclusive) < least) continue;
        above_a_change[node->parent] = true;
        array_push(&nodes, id);
    }
    free(above_a_change);
    return nodes;
}

static int least_change_first(const void *left, const void *right, void *data) {
    const NodeChange *nodes = data;
    Id a = *(const Id *)left, b = *(const Id *)right;
    int order = change_order(nodes[b].inclusive, nodes[a].inclusive);
    return order ? order : ORDER(b, a);
}

TreeChanges changed_subtree(const TreeChanges *tree, Cost least) {
    Ids nodes = changed_nodes(tree, least);
    array_sort(&nodes, least_change_first, tree->at);
    Id *first_child = allocate_ids(tree->count), *next_sibling = allocate_ids(tree->count);
    array_each(node, &nodes) {
        next_sibling[*node] = first_child[tree->at[*node].parent];
        first_child[tree->at[*node].parent] = *node;
    }

    TreeChanges subtree = {0};
    Id *new_id = allocate_ids(tree->count);
    for (Id id = 0; id != NONE;) {
        NodeChange node = tree->at[id];
        if (id > 0) node.parent = new_id[node.parent];
        new_id[id] = (Id)subtree.count;
        array_push(&subtree, node);
        if (first_child[id] != NONE) {
            id = first_child[id];
            continue;
        }
        while (id > 0 && next_sibling[id] == NONE) id = tree->at[id].parent;
        id = next_sibling[id];
    }
    free(new_id);
    free(next_sibling);
    free(first_child);
    array_free(&nodes);
    return subtree;
}
