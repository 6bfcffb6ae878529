/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "analyse/tree.h"
#include "compare/changes.h"

static void merge_side(TreeChanges *merged, Map *children, const Tree *tree, const Id *match_of,
                       Side side) {
    Id *node_of = allocate(tree->count, sizeof(Id));
    for (Id id = 0; id < tree->count; id++) {
        const TreeNode *node = &tree->at[id];
        if (id > 0) {
            Id parent = node_of[node->parent], match = match_of[node->function];
            node_of[id] = map_intern(children, key_pair(parent, match), (Id)merged->count);
            if (node_of[id] == merged->count)
                array_push(merged, (NodeChange){match, parent, node->depth, .inlined = true});
        }
        NodeChange *change = &merged->at[node_of[id]];
        change->self[side] += node->self;
        change->inclusive[side] += node->inclusive;
        change->inlined &= node->inlined;
    }
    free(node_of);
}

static TreeChanges merged_trees(const Comparison *comparison, TreeShape shape) {
    TreeChanges merged = {0};
    Map children = {0};
    array_push(&merged, (NodeChange){.match = NONE, .parent = NONE});
    for (Side side = BEFORE; side < SIDES; side++) {
        /* Whole, since a node that only one side had pruned would look added or removed. */
        Tree tree = tree_build(comparison->side[side]->selection, shape);
        merge_side(&merged, &children, &tree, comparison->match_of[side], side);
        array_free(&tree);
    }
    map_free(&children);
    return merged;
}

TreeChanges tree_changes(const Comparison *comparison) {
    return merged_trees(comparison, (TreeShape){0});
}

TreeChanges folded_tree_changes(const Comparison *comparison) {
    return merged_trees(comparison, (TreeShape){.fold_libraries = true});
}

static bool is_library(const Comparison *comparison, const NodeChange *node) {
    if (node->match == NONE) return false;
    Side side = match_side(comparison, node->match);
    Id function = comparison->matches.at[node->match].function[side];
    return !comparison->side[side]->selection->mine[function];
}

static bool is_worth_showing(const Comparison *comparison, const TreeChanges *tree, Id id,
                             TreeLimits limits) {
    const NodeChange *node = &tree->at[id], *parent = &tree->at[node->parent];
    if (change_size(node->inclusive) < limits.least) return false;
    return limits.libraries || (parent->inclusive[BEFORE] && parent->inclusive[AFTER]) ||
           !is_library(comparison, parent) || !is_library(comparison, node);
}

static int greatest_change_first(const void *left, const void *right, void *data) {
    const NodeChange *nodes = data;
    Id a = *(const Id *)left, b = *(const Id *)right;
    int order = change_order(nodes[a].inclusive, nodes[b].inclusive);
    return order ? order : ORDER(a, b);
}

static Ids shown_nodes(const Comparison *comparison, const TreeChanges *tree, TreeLimits limits,
                       size_t *left_out) {
    Ids changed = {0}, shown = {0};
    for (Id id = 1; id < tree->count; id++)
        if (is_worth_showing(comparison, tree, id, limits)) array_push(&changed, id);
    array_sort(&changed, greatest_change_first, tree->at);
    bool *is_shown = allocate(tree->count, sizeof(bool));
    *left_out = 0;
    array_each(node, &changed) {
        if (shown.count >= limits.most) {
            *left_out += !is_shown[*node];
            continue;
        }
        for (Id id = *node; id > 0 && !is_shown[id]; id = tree->at[id].parent) {
            is_shown[id] = true;
            array_push(&shown, id);
        }
    }
    free(is_shown);
    array_free(&changed);
    array_sort(&shown, greatest_change_first, tree->at);
    return shown;
}

TreeChanges changed_subtree(const Comparison *comparison, const TreeChanges *tree,
                            TreeLimits limits, size_t *left_out) {
    Ids nodes = shown_nodes(comparison, tree, limits, left_out);
    Id *first_child = allocate_ids(tree->count), *next_sibling = allocate_ids(tree->count);
    for (size_t i = nodes.count; i-- > 0;) {
        Id node = nodes.at[i], parent = tree->at[node].parent;
        next_sibling[node] = first_child[parent];
        first_child[parent] = node;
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

Cost self_change(const NodeChange *end) {
    return change_size(end->self);
}
