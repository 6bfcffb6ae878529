/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The tree builder.
 *
 * The profile's stacks are contexts of machine functions, and their inlined frames hang from call
 * sites and pieces of blocks. Multiplying the two out would give millions of nodes that nobody
 * sees. So the tree grows one node at a time, and a node holds only "items": costs
 * that have come this far, each with its position in a stack and an inline chain. To finish a node,
 * each of its items moves on to its next shown frame. Those that arrive at the same function form a
 * branch, and those with nowhere to go are the node's self cost. A branch below TreeShape.least is
 * counted as omitted and never opened, so the stacks under it are never expanded.
 *
 * Say that main runs 10 instructions itself, 30 in an inlined `parse`, and from there calls `read`
 * for 60. There are two stacks, main and main>read:
 *
 *     node     its items                              what becomes of them
 *     root     100 entering main                      the branch main
 *     main     10 at main, 30 at parse, 60 into read  self 10; the branch parse, with 30 and 60
 *     parse    30 at parse, 60 into read              self 30; the branch read
 *     read     60 at read                             self 60
 *
 * An inverted tree is built the same way, but its items start at every leaf and move outwards.
 *
 * Branches are opened depth first. With TreeShape.most, the costliest that waits is opened instead,
 * and the nodes are put in depth-first order at the end. */
#include "analyse/tree.h"

#include "analyse/frontier.h"
#include "analyse/stacks.h"
#include "analyse/tree_trim.h"
#include "util/graph.h"

#include <string.h>

/* A cost on its way through the tree.
 *
 * Going down, it has passed the first `level` frames of `frame`'s inline chain, and goes on into
 * `stack` if that is not NONE. With no frame, it has just entered `stack`.
 * Going up, it stands at `frame`, which is in `stack`. */
typedef struct {
    Cost cost;
    Id stack, frame, line;
    uint32_t level;
} Item;

typedef ARRAY(Item) Items;

/* A child of the node at hand. */
typedef struct {
    TreeNode node;
    Id namesake; /* the previous branch with the same function */
    Id item_count;
    Id previous_id; /* scratch: its index before sorting */
    Item *items;    /* while it waits */
} Branch;

typedef struct {
    const Selection *selection;
    TreeShape shape;
    Groups children;
    Id *merged; /* per function, the one that stands for it */
    Tree tree;
    ARRAY(Branch) waiting; /* the last is next; but with shape.most, `frontier` chooses */
    Frontier frontier;

    /* For the node at hand */
    Items work, placed;
    Ids placed_in;
    ARRAY(Branch) branches;
    Id *branch_of_function, *entry_of_line;
} Builder;

static void count_line(Builder *builder, Id line, Cost cost, bool self) {
    TreeLines *lines = builder->shape.lines;
    if (!lines || builder->tree.count == 1) return;
    if (builder->entry_of_line[line] == NONE) {
        builder->entry_of_line[line] = lines->count;
        array_push(lines, (TreeLine){.line = line});
    }
    lines->at[builder->entry_of_line[line]].inclusive += cost;
    if (self) lines->at[builder->entry_of_line[line]].self += cost;
}

static void end_here(Builder *builder, Item item) {
    array_last(&builder->tree).self += item.cost;
    count_line(builder, item.line, item.cost, true);
}

static TreeNode *place(Builder *builder, Item item, Id function, Id call_line, bool inlined) {
    function = builder->merged[function];
    if (!builder->shape.by_call_site) call_line = UNKNOWN_LINE;
    Id id = builder->branch_of_function[function];
    while (id != NONE && builder->branches.at[id].node.call_line != call_line)
        id = builder->branches.at[id].namesake;
    if (id == NONE) {
        TreeNode node = {.function = function,
                         .parent = builder->tree.count - 1,
                         .first_child = NONE,
                         .next_sibling = NONE,
                         .call_line = call_line,
                         .depth = array_last(&builder->tree).depth + 1,
                         .inlined = true};
        id = builder->branches.count;
        array_push(&builder->branches,
                   (Branch){node, builder->branch_of_function[function], 0, id, NULL});
        builder->branch_of_function[function] = id;
    }
    Branch *branch = &builder->branches.at[id];
    branch->item_count++;
    branch->node.inclusive += item.cost;
    branch->node.inlined &= inlined;
    array_push(&builder->placed, item);
    array_push(&builder->placed_in, id);
    return &branch->node;
}

/* The first frames of the chain are the stack's own function, which is the node at hand. */
static void add_work(Builder *builder, Item entered, Cost cost, Id frame, Id callee) {
    const Profile *profile = builder->selection->profile;
    uint32_t start = start_depth(profile, entered.stack);
    Id own = frame_at_depth(profile, frame, start);
    Id line = frame_is_shown(builder->selection, own) ? profile->frames.at[own].line : entered.line;
    array_push(&builder->work, (Item){cost, callee, frame, line, start + 1});
}

/* Turns an item that has entered a stack into one for each of its costs and calls. */
static void open_stack(Builder *builder, Item item) {
    const Selection *selection = builder->selection;
    const Profile *profile = selection->profile;
    const Code *code = &profile->codes.at[profile->stacks.at[item.stack].code];
    if (code->has_inlines || (builder->shape.lines && !code_has_one_frame(code))) {
        each_tally(tally, &selection->costs, item.stack) each_piece(piece, selection, tally->block)
            add_work(builder, item, tally->count * piece->weight, piece->frame, NONE);
    } else if (selection->self[item.stack]) {
        add_work(builder, item, selection->self[item.stack], code->frame, NONE);
    }
    each_member(child, &builder->children, item.stack) {
        Id frame = profile->sites.at[profile->stacks.at[*child].site].frame;
        if (selection->inclusive[*child])
            add_work(builder, item, selection->inclusive[*child], frame, *child);
    }
}

static bool is_library_code(const Selection *selection, Id function) {
    return !selection->mine[function] &&
           selection->profile->functions.at[function].kind == FUNCTION_CODE;
}

/* Whether the function's frame stays inside the node at hand, which is then marked. */
static bool folds(Builder *builder, Id function) {
    TreeNode *node = &array_last(&builder->tree);
    if (!builder->shape.fold_libraries || !node->depth ||
        !is_library_code(builder->selection, function) ||
        !is_library_code(builder->selection, node->function))
        return false;
    node->folded = true;
    return true;
}

static void enter_stack(Builder *builder, Item item) {
    const Profile *profile = builder->selection->profile;
    const Stack *stack = &profile->stacks.at[item.stack];
    Id function = stack_function(profile, item.stack);
    if (builder->selection->hidden[function] || stack->entered == ENTERED_CONTINUING ||
        folds(builder, function)) {
        open_stack(builder, item);
        return;
    }
    count_line(builder, item.line, item.cost, false);
    Item inside = {item.cost, item.stack, NONE, UNKNOWN_LINE, 0};
    TreeNode *node = place(builder, inside, function, item.line, false);
    if (builder->selection->counted[item.stack]) node->calls += stack->calls;
}

static void step_down(Builder *builder, Item item) {
    const Profile *profile = builder->selection->profile;
    if (item.frame == NONE) {
        open_stack(builder, item);
        return;
    }
    while (item.level <= profile->frames.at[item.frame].depth) {
        const Frame *frame = &profile->frames.at[frame_at_depth(profile, item.frame, item.level++)];
        Id call_line = item.line;
        if (builder->selection->hidden[frame->function] || folds(builder, frame->function))
            continue;
        item.line = frame->line;

        count_line(builder, call_line, item.cost, false);
        place(builder, item, frame->function, call_line, true);
        return;
    }
    if (item.stack == NONE)
        end_here(builder, item);
    else
        enter_stack(builder, item);
}

/* Moves the item to the next frame outwards. False at the root. */
static bool move_up(const Profile *profile, Item *item) {
    const Stack *stack = &profile->stacks.at[item->stack];
    item->frame = profile->frames.at[item->frame].inlined_into;
    if (item->frame != NONE) return true;
    if (stack->parent == NONE) return false;
    item->frame = profile->sites.at[stack->site].frame;
    item->stack = stack->parent;
    return true;
}

static bool stands_at_shown_frame(const Selection *selection, const Item *item) {
    const Profile *profile = selection->profile;
    return frame_is_shown(selection, item->frame) &&
           (profile->frames.at[item->frame].depth > start_depth(profile, item->stack) ||
            profile->stacks.at[item->stack].entered != ENTERED_CONTINUING);
}

static void step_up(Builder *builder, Item item) {
    const Profile *profile = builder->selection->profile;
    bool at_top = builder->tree.count == 1,
         found = at_top && stands_at_shown_frame(builder->selection, &item);
    while (!found && move_up(profile, &item))
        found = stands_at_shown_frame(builder->selection, &item) &&
                !folds(builder, profile->frames.at[item.frame].function);
    if (!found) {
        end_here(builder, item);
        return;
    }
    const Frame *frame = &profile->frames.at[item.frame];
    count_line(builder, item.line, item.cost, false);
    item.line = frame->line;
    place(builder, item, frame->function, at_top ? UNKNOWN_LINE : frame->line, frame->depth);
}

static int branch_order(const void *a, const void *b, void *data) {
    const Builder *builder = data;
    const TreeNode *left = &((const Branch *)a)->node, *right = &((const Branch *)b)->node;
    const Profile *profile = builder->selection->profile;
    const Function *functions = profile->functions.at;
    const Line *lines = profile->lines.at;
    int order = builder->shape.by_name ? 0 : ORDER(right->inclusive, left->inclusive);
    if (!order) order = strcmp(functions[left->function].name, functions[right->function].name);
    if (!order) order = ORDER(lines[left->call_line].number, lines[right->call_line].number);
    if (!order) order = ORDER(right->inclusive, left->inclusive);
    if (!order) order = function_order(profile, left->function, right->function);
    return order ? order : line_order(profile, left->call_line, right->call_line);
}

static void omit(Tree *tree, const TreeNode *node) {
    tree->at[node->parent].omitted += node->inclusive;
    tree->at[node->parent].omitted_count++;
}

/* Puts the branches that are worth it on the waiting list, each with its items. */
static void queue_branches(Builder *builder) {
    size_t count = builder->branches.count;
    Item **next_item = allocate(count, sizeof *next_item);
    array_sort(&builder->branches, branch_order, builder);
    for (size_t i = 0; i < count; i++) {
        Branch branch = builder->branches.at[builder->shape.most ? i : count - 1 - i];
        builder->branch_of_function[branch.node.function] = NONE;
        if (branch.node.inclusive < builder->shape.least) {
            omit(&builder->tree, &branch.node);
            continue;
        }
        next_item[branch.previous_id] = branch.items =
            reallocate(NULL, branch.item_count, sizeof(Item));
        if (builder->shape.most)
            frontier_add(&builder->frontier, branch.node.inclusive, builder->waiting.count);
        array_push(&builder->waiting, branch);
    }
    for (size_t i = 0; i < builder->placed.count; i++) {
        Item **next = &next_item[builder->placed_in.at[i]];
        if (*next) *(*next)++ = builder->placed.at[i];
    }
    builder->branches.count = builder->placed.count = builder->placed_in.count = 0;
    free((void *)next_item);
}

static int costliest_line_first(const void *a, const void *b, void *data) {
    const TreeLine *left = a, *right = b;
    int order = ORDER(right->inclusive, left->inclusive);
    return order ? order : line_order(data, left->line, right->line);
}

static void finish_lines(Builder *builder) {
    TreeLines *lines = builder->shape.lines;
    TreeNode *node = &array_last(&builder->tree);
    if (!lines || !(node->line_count = lines->count - node->first_line)) return;
    for (size_t i = node->first_line; i < lines->count; i++)
        builder->entry_of_line[lines->at[i].line] = NONE;
    qsort_r(lines->at + node->first_line, node->line_count, sizeof(TreeLine), costliest_line_first,
            (void *)builder->selection->profile);
}

static void finish_node(Builder *builder) {
    while (builder->work.count) {
        Item item = builder->work.at[--builder->work.count];
        (builder->shape.inverted ? step_up : step_down)(builder, item);
    }
    finish_lines(builder);
    queue_branches(builder);
}

static void start_node(Builder *builder, TreeNode node) {
    node.first_line = builder->shape.lines ? builder->shape.lines->count : 0;
    array_push(&builder->tree, node);
}

static void open_branch(Builder *builder, Branch branch) {
    start_node(builder, branch.node);
    while (branch.item_count--) array_push(&builder->work, branch.items[branch.item_count]);
    free(branch.items);
    finish_node(builder);
}

static void open_every_branch(Builder *builder) {
    while (builder->waiting.count)
        open_branch(builder, builder->waiting.at[--builder->waiting.count]);
}

static void open_costliest_branches(Builder *builder) {
    while (builder->frontier.count && builder->tree.count < builder->shape.most)
        open_branch(builder, builder->waiting.at[frontier_take(&builder->frontier)]);
    array_each(left, &builder->frontier) {
        omit(&builder->tree, &builder->waiting.at[left->id].node);
        free(builder->waiting.at[left->id].items);
    }
    tree_order_depth_first(&builder->tree);
}

static void start_at_leaf(void *data, Id stack, Id leaf, Cost cost) {
    step_up(data, (Item){cost, stack, leaf, UNKNOWN_LINE, 0});
}

static void start_at_roots(Builder *builder) {
    const Profile *profile = builder->selection->profile;
    builder->children = group_by(&profile->stacks, parent, profile->stacks.count);
    for (Id id = 0; id < profile->stacks.count; id++)
        if (profile->stacks.at[id].parent == NONE && builder->selection->inclusive[id])
            enter_stack(builder,
                        (Item){builder->selection->inclusive[id], id, NONE, UNKNOWN_LINE, 0});
}

static Id *merged_functions(const Profile *profile, bool by_name) {
    Id *merged = allocate_ids(profile->functions.count);
    Map first = {0};
    for (Id id = 0; id < profile->functions.count; id++)
        merged[id] =
            by_name ? map_intern(&first, (uintptr_t)profile->functions.at[id].name, id) : id;
    map_free(&first);
    return merged;
}

Tree tree_build(const Selection *selection, TreeShape shape) {
    const Profile *profile = selection->profile;
    Builder builder = {.selection = selection,
                       .shape = shape,
                       .merged = merged_functions(profile, shape.merge_namesakes),
                       .branch_of_function = allocate_ids(profile->functions.count),
                       .entry_of_line = allocate_ids(profile->lines.count)};
    start_node(&builder, (TreeNode){.function = NONE,
                                    .parent = NONE,
                                    .first_child = NONE,
                                    .next_sibling = NONE,
                                    .inclusive = selection->total});
    if (shape.inverted)
        each_cost(selection, start_at_leaf, &builder);
    else
        start_at_roots(&builder);
    finish_node(&builder);
    if (shape.most)
        open_costliest_branches(&builder);
    else
        open_every_branch(&builder);
    tree_link(&builder.tree);
    if (shape.brief) tree_skip_passages(selection, shape, &builder.tree);
    free_each(builder.merged, builder.branch_of_function, builder.entry_of_line, builder.waiting.at,
              builder.frontier.at, builder.work.at, builder.placed.at, builder.placed_in.at,
              builder.branches.at);
    groups_free(&builder.children);
    return builder.tree;
}
