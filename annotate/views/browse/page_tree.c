/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The call tree, whose nodes open and close. */
#include "views/browse/nodes.h"
#include "views/browse/rows.h"

static bool can_open(const TreeNode *node) {
    return node->first_child != NONE || node->omitted;
}

/* Pushes a node's children, so that the first is on top. */
static void push_children(Browser *browser, const Hierarchy *hierarchy, Id parent, Rows *waiting) {
    const TreeNode *nodes = hierarchy->tree.at;
    if (nodes[parent].omitted)
        array_push(waiting, (Row){ROW_REST, parent, NO_SPOT, .depth = nodes[parent].depth,
                                  .mark = "… ", .figures = {nodes[parent].omitted}});
    size_t first = waiting->count;
    for (Id id = nodes[parent].first_child; id != NONE; id = nodes[id].next_sibling) {
        array_push(waiting, node_row(browser, hierarchy, id));
        array_last(waiting).mark = !can_open(&nodes[id]) ? "  " : hierarchy->open[id] ? "- " : "+ ";
    }
    if (waiting->count == first) return;
    sort_rows(browser, waiting->at + first, waiting->count - first);
    for (Row *low = waiting->at + first, *high = &array_last(waiting); low < high; low++, high--) {
        Row kept = *low;
        *low = *high;
        *high = kept;
    }
}

static void fill(Browser *browser, bool everything) {
    const Hierarchy *hierarchy = this_hierarchy(browser);
    Rows waiting = {0};
    start_nodes(browser);
    push_children(browser, hierarchy, 0, &waiting);
    while (waiting.count) {
        Row row = waiting.at[--waiting.count];
        array_push(&browser->rows, row);
        if (row.kind == ROW_ITEM && (everything || hierarchy->open[row.index]))
            push_children(browser, hierarchy, row.index, &waiting);
    }
    array_free(&waiting);
}

static Id parent_of(const Hierarchy *hierarchy, const Row *row) {
    return row->kind == ROW_REST ? row->index : hierarchy->tree.at[row->index].parent;
}

static void reveal(Browser *browser, const Row *row) {
    Hierarchy *hierarchy = this_hierarchy(browser);
    for (Id id = parent_of(hierarchy, row); id; id = hierarchy->tree.at[id].parent)
        hierarchy->open[id] = true;
}

/* Opens the costliest call from each node down, and returns the last. */
static Id open_hot_path(Hierarchy *hierarchy, Id node) {
    for (; hierarchy->tree.at[node].first_child != NONE;
         node = hierarchy->tree.at[node].first_child)
        hierarchy->open[node] = true;
    return node;
}

static bool press(Browser *browser, Press input) {
    if (!selected_row(browser)) return false;
    Hierarchy *hierarchy = this_hierarchy(browser);
    Row row = *selected_row(browser);
    bool opens = row.kind == ROW_ITEM && can_open(&hierarchy->tree.at[row.index]);
    bool is_open = opens && hierarchy->open[row.index];
    int key = input.key;
    if (key == ' ' || key == '+' || key == '-' || key == (is_open ? INPUT_LEFT : INPUT_RIGHT)) {
        if (opens) hierarchy->open[row.index] = key == '+' || (key != '-' && !is_open);
    } else if (key == INPUT_RIGHT) {
        row = browser->rows.at[browser->cursor + 1];
    } else if (key == INPUT_LEFT) {
        if (row.depth) row = (Row){.kind = ROW_ITEM, .index = parent_of(hierarchy, &row)};
    } else if (key == '*') {
        if (opens) row.index = open_hot_path(hierarchy, row.index);
    } else {
        return false;
    }
    refill(browser, &row);
    return true;
}

const Page tree_page = {"tree",
                        .previews = true,
                        .sorts = true,
                        .fill = fill,
                        .words = node_words,
                        .enter = enter_spot,
                        .reveal = reveal,
                        .find = find_node,
                        .press = press,
                        .describe = describe_node,
                        .hints = "→ open|← close|i invert"};
