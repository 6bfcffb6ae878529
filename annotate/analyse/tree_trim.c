/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "analyse/tree_trim.h"

void tree_link(Tree *tree) {
    array_each(node, tree) node->first_child = node->next_sibling = NONE;
    for (Id id = tree->count; id-- > 1;) {
        TreeNode *parent = &tree->at[tree->at[id].parent];
        tree->at[id].next_sibling = parent->first_child;
        parent->first_child = id;
    }
}

void tree_order_depth_first(Tree *tree) {
    Tree ordered = {0};
    Id *moved_to = allocate_ids(tree->count);
    tree_link(tree);
    for (Id id = 0; id != NONE;) {
        TreeNode node = tree->at[id];
        if (id) node.parent = moved_to[node.parent];
        moved_to[id] = ordered.count;
        array_push(&ordered, node);
        while (node.first_child == NONE && id && tree->at[id].next_sibling == NONE)
            id = tree->at[id].parent;
        id = node.first_child != NONE ? node.first_child : tree->at[id].next_sibling;
    }
    free(moved_to);
    array_free(tree);
    *tree = ordered;
}

static bool is_library(const Selection *selection, const TreeNode *node) {
    const Function *function =
        node->depth ? &selection->profile->functions.at[node->function] : NULL;
    return function && !selection->mine[node->function] && function->kind == FUNCTION_CODE;
}

/* Whether a node only passes its cost on, from one library frame to its only child. */
static bool is_passage(const Selection *selection, TreeShape shape, const Tree *tree, Id id) {
    const TreeNode *node = &tree->at[id];
    return is_library(selection, node) && is_library(selection, &tree->at[node->parent]) &&
           node->first_child != NONE && node[1].next_sibling == NONE && node->self < shape.least;
}

static bool starts_thread(const Profile *profile, const Tree *tree, Id id) {
    const TreeNode *parent = &tree->at[tree->at[id].parent];
    return !parent->depth || profile->functions.at[parent->function].kind == FUNCTION_THREAD;
}

static Id end_of_passage(const Selection *selection, TreeShape shape, const Tree *tree, Id id) {
    Id end = id;
    bool at_start = !shape.inverted && tree->at[id].depth > 1 &&
                    starts_thread(selection->profile, tree, tree->at[id].parent);
    while (at_start && is_passage(selection, shape, tree, end)) end++;
    if (end > id && selection->mine[tree->at[end].function]) return end;
    while (tree->at[id].inlined && is_passage(selection, shape, tree, id)) id++;
    return id;
}

void tree_skip_passages(const Selection *selection, TreeShape shape, Tree *tree) {
    Tree kept = {0};
    Id *moved_to = allocate_ids(tree->count);
    array_push(&kept, tree->at[0]);
    moved_to[0] = 0;
    for (Id id = 1; id < tree->count; id++) {
        Id end = end_of_passage(selection, shape, tree, id);
        TreeNode node = tree->at[end];
        TreeNode *parent = &kept.at[node.parent = moved_to[tree->at[id].parent]];
        parent->omitted += tree->at[id].inclusive - node.inclusive;
        node.depth = parent->depth + 1;
        for (node.skipped = end - id; id < end; id++)
            parent->omitted_count += tree->at[id].omitted_count;
        moved_to[id] = kept.count;
        array_push(&kept, node);
    }
    free(moved_to);
    array_free(tree);
    *tree = kept;
    tree_link(tree);
}

static int falling(const void *a, const void *b, void *unused) {
    (void)unused;
    return ORDER(((const TreeNode *)b)->inclusive, ((const TreeNode *)a)->inclusive);
}

/* Cuts the tree after its first `most` nodes, which keeps the costliest path whole. */
static void truncate_tree(Tree *tree, size_t most) {
    for (size_t id = most + 1; id < tree->count; id++) {
        TreeNode *parent = &tree->at[tree->at[id].parent];
        parent->omitted += tree->at[id].inclusive;
        parent->omitted_count++;
    }
    tree->count = most + 1;
    tree_link(tree);
}

Tree tree_build_limited(const Selection *selection, TreeShape shape, size_t most) {
    Tree tree = tree_build(selection, shape);
    if (tree.count - 1 <= most) return tree;
    array_sort(&tree, falling, NULL);
    shape.least = tree.at[most].inclusive;
    array_free(&tree);
    if (shape.lines) shape.lines->count = 0;
    tree = tree_build(selection, shape);
    if (tree.count - 1 > most) truncate_tree(&tree, most);
    return tree;
}
