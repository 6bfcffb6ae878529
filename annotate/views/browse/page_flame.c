/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The flame graph. Its rows are all of the hierarchy's nodes but the root, in order, so node n is
 * row n - 1. The zoomed node fills the screen's width, and so do its ancestors above it. */
#include "compare/verdict.h"
#include "views/browse/frame.h"
#include "views/browse/nodes.h"
#include "views/browse/rows.h"
#include "views/text/flame.h"

#include <math.h>
#include <sys/param.h>

enum { NARROWEST_BOX = 2 };

/* Of xterm's 256 colours. */
enum { GREY = 252, VIOLET = 213, PALE_RED = 224, RED = 210, PALE_GREEN = 194, GREEN = 114 };

typedef struct {
    Id node;
    int left, right;
} Box;

/* In depth-first order, so those of one depth are from left to right. */
typedef ARRAY(Box) Boxes;

/* Parents come before their children. */
static bool is_within(const Tree *tree, Id node, Id ancestor) {
    while (node > ancestor) node = tree->at[node].parent;
    return node == ancestor;
}

/* Edges are rounded from running sums, so a box never passes its parent's. The selection and its
 * ancestors get a box however small they are, which may cover a neighbour's edge. */
static Boxes lay_out(Browser *browser) {
    const Tree *tree = &this_hierarchy(browser)->tree;
    const TreeNode *nodes = tree->at;
    Id zoom = this_visit(browser)->zoom, selected = browser->cursor + 1;
    int width = screen_width();
    Boxes boxes = {0};
    array_reserve(&boxes, nodes[zoom].depth);
    boxes.count = nodes[zoom].depth;
    for (Id id = zoom; id; id = nodes[id].parent)
        boxes.at[nodes[id].depth - 1] = (Box){id, 0, width};
    double scale = width / fmax((double)nodes[zoom].inclusive, 1);
    ARRAY(Cost) next = {0}; /* per level below the zoom: where the next box starts */
    array_push(&next, 0);
    for (Id id = zoom + 1; id < tree->count && nodes[id].depth > nodes[zoom].depth; id++) {
        next.count = nodes[id].depth - nodes[zoom].depth;
        Cost start = array_last(&next), end = array_last(&next) += nodes[id].inclusive;
        array_push(&next, start);
        Box box = {id, (int)lround((double)start * scale), (int)lround((double)end * scale)};
        if ((double)nodes[id].inclusive * scale < NARROWEST_BOX) {
            if (!is_within(tree, selected, id)) continue;
            box.right = MIN(box.left + NARROWEST_BOX, width);
            box.left = box.right - NARROWEST_BOX;
        }
        array_push(&boxes, box);
    }
    array_free(&next);
    return boxes;
}

static void fill(Browser *browser, bool everything) {
    (void)everything;
    const Hierarchy *hierarchy = this_hierarchy(browser);
    start_nodes(browser);
    for (Id id = 1; id < hierarchy->tree.count; id++)
        array_push(&browser->rows, node_row(browser, hierarchy, id));
}

/* Zooms out until the node is in sight. */
static void reveal(Browser *browser, const Row *row) {
    const Tree *tree = &this_hierarchy(browser)->tree;
    Id *zoom = &this_visit(browser)->zoom;
    while (!is_within(tree, row->index, *zoom) && !is_within(tree, *zoom, row->index))
        *zoom = tree->at[*zoom].parent;
}

static int background(Browser *browser, const Hierarchy *hierarchy, Id node) {
    if (!hierarchy->changes.count)
        return flame_color(this_report(browser), hierarchy->tree.at[node].function);
    const Cost *cost = hierarchy->changes.at[node].inclusive;
    double percent = cost[BEFORE] ? percent_of(change_size(cost), cost[BEFORE]) : 100;
    if (percent < 1) return GREY;
    if (cost[AFTER] > cost[BEFORE]) return percent < 20 ? PALE_RED : RED;
    return percent < 20 ? PALE_GREEN : GREEN;
}

static Numeral box_figure(Browser *browser, const Hierarchy *hierarchy, Id node) {
    const Scope *scope = this_scope(browser);
    return scope->comparison
               ? signed_share(scope->comparison, hierarchy->changes.at[node].inclusive)
               : report_share(scope->report, hierarchy->tree.at[node].inclusive);
}

/* Without colours a box is in brackets, and ruled as in --flame. */
static void draw_box(Browser *browser, const Hierarchy *hierarchy, Box box, int screen_row) {
    Words words = node_words(browser, &browser->rows.at[box.node - 1]);
    bool painted = screen_has_backgrounds(), found = is_found(browser, words.name);
    bool above_zoom = box.node < this_visit(browser)->zoom;
    Look look = {.background = found        ? VIOLET
                               : above_zoom ? GREY
                                            : background(browser, hierarchy, box.node),
                 .selected = box.node - 1 == browser->cursor};
    Strip whole = {screen_row, box.left, box.right - box.left};
    Strip inside = {screen_row, box.left + !painted, whole.width - 1 - !painted};
    add_button(browser, whole, BUTTON_ROW, (int)box.node - 1);
    screen_fill(inside, look, painted ? " " : words.name_style == STYLE_STRONG ? "=" : "-");
    if (!painted) {
        screen_fill((Strip){screen_row, box.left, 1}, look, "[");
        screen_fill((Strip){screen_row, box.right - 1, 1}, look, "]");
    }
    if (inside.width < 3) return;
    const char *name = text_without_scopes(words.name, inside.width);
    const char *label = arena_format(&browser->scratch, "%s %s ", name,
                                     box_figure(browser, hierarchy, box.node).text);
    look.found = found;
    look.style = look.selected ? STYLE_STRONG : STYLE_PLAIN;
    screen_text(inside, look, text_width(label) <= inside.width ? label : name, CUT_END);
}

static void draw(Browser *browser, Area area) {
    const Hierarchy *hierarchy = this_hierarchy(browser);
    if (!selected_row(browser)) return;
    Boxes boxes = lay_out(browser);
    /* The selection is kept in sight, with a few levels of its callees. */
    int depth = (int)selected_row(browser)->depth, deepest = 0;
    array_each(box, &boxes) deepest = MAX(deepest, (int)hierarchy->tree.at[box->node].depth);
    int first = MAX(0, MIN(depth + 1 + area.height / 2, deepest) - area.height);
    for (int on_top = 0; on_top < 2; on_top++) {
        array_each(box, &boxes) {
            int level = (int)hierarchy->tree.at[box->node].depth - 1 - first;
            if (level >= 0 && level < area.height &&
                is_within(&hierarchy->tree, browser->cursor + 1, box->node) == on_top)
                draw_box(browser, hierarchy, *box, area.top + level);
        }
    }
    array_free(&boxes);
}

/* The nearest box of the same depth to one side, or NONE. */
static Id neighbour(const Tree *tree, const Boxes *boxes, Id node, bool right) {
    Id found = NONE;
    array_each(box, boxes) {
        if (tree->at[box->node].depth != tree->at[node].depth) continue;
        if (right && box->node > node) return box->node;
        if (!right && box->node < node) found = box->node;
    }
    return found;
}

static Id widest_child(const Tree *tree, const Boxes *boxes, Id node) {
    Id found = NONE;
    array_each(box, boxes) {
        const TreeNode *child = &tree->at[box->node];
        if (child->parent == node &&
            (found == NONE || child->inclusive > tree->at[found].inclusive))
            found = box->node;
    }
    return found;
}

static bool press(Browser *browser, Press input) {
    int key = input.key, steps = 1;
    bool up = key == INPUT_UP || key == INPUT_WHEEL_UP || key == INPUT_PAGE_UP || key == INPUT_HOME;
    bool down =
        key == INPUT_DOWN || key == INPUT_WHEEL_DOWN || key == INPUT_PAGE_DOWN || key == INPUT_END;
    if (!selected_row(browser) || !(up || down || key == INPUT_LEFT || key == INPUT_RIGHT))
        return false;
    const Tree *tree = &this_hierarchy(browser)->tree;
    Boxes boxes = lay_out(browser);
    if (key == INPUT_PAGE_UP || key == INPUT_PAGE_DOWN) steps = browser->body.height;
    if (key == INPUT_HOME || key == INPUT_END) steps = (int)boxes.count;
    while (steps-- > 0) {
        Id node = browser->cursor + 1;
        Id next = up     ? tree->at[node].parent
                  : down ? widest_child(tree, &boxes, node)
                         : neighbour(tree, &boxes, node, key == INPUT_RIGHT);
        if (!next || next == NONE) break;
        browser->cursor = next - 1;
    }
    array_free(&boxes);
    return true;
}

static const char *enter(Browser *browser, const Row *row, bool dry) {
    if (row->index == this_visit(browser)->zoom) return enter_spot(browser, row, dry);
    if (dry) return "zoom";
    go_within(browser, row);
    this_visit(browser)->zoom = selected_row(browser)->index;
    return NULL;
}

const Page flame_page = {
    "flame",        .previews = true,          .fill = fill,       .words = node_words,
    .enter = enter, .reveal = reveal,          .find = find_node,  .press = press,
    .draw = draw,   .describe = describe_node, .hints = "i invert"};
