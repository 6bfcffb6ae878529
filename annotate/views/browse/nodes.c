/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "views/browse/nodes.h"

#include "compare/verdict.h"
#include "views/browse/rows.h"

/* With none of your code, folding would leave nothing. */
static bool is_folded(Browser *browser) {
    return !this_visit(browser)->all_frames && this_scope(browser)->has_own_code;
}

Hierarchy *this_hierarchy(Browser *browser) {
    const Visit *visit = this_visit(browser);
    bool by_call_site = visit->page == &tree_page && !visit->scope->comparison;
    return scope_hierarchy(visit->scope,
                           (HierarchyShape){visit->inverted, is_folded(browser), by_call_site});
}

void start_nodes(Browser *browser) {
    static const Field top_down[] = {
        {SHOW_HEAT, {"incl.", .right = true}},
        {SHOW_SHARE, {"self", .right = true}},
        {SHOW_CALLS, {"calls", .right = true, .spare = 1}},
        {SHOW_NAME, {"function", .cut = CUT_SCOPES, .least = 34}},
        {SHOW_PLACE, {"called at", .cut = CUT_SCOPES, .least = 14, .spare = 2}}};
    static const Field inverted[] = {
        {SHOW_HEAT, {"share", .right = true}},
        {SHOW_NAME, {"function, then its callers", .cut = CUT_SCOPES, .least = 34}},
        {SHOW_PLACE, {"calls at", .cut = CUT_SCOPES, .least = 14}}};
    static const Field changes[] = {CHANGE_FIELDS,
                                    {SHOW_NAME, {"function", .cut = CUT_SCOPES, .least = 34}}};
    const Visit *visit = this_visit(browser);
    browser->fields = visit->scope->comparison ? FIELDS(changes)
                      : visit->inverted        ? FIELDS(inverted)
                                               : FIELDS(top_down);
    browser->title =
        arena_format(&browser->texts, "%s are below%s", visit->inverted ? "Callers" : "Callees",
                     is_folded(browser) ? "; libraries are folded (a unfolds)" : "");
}

Row node_row(Browser *browser, const Hierarchy *hierarchy, Id id) {
    const TreeNode *node = &hierarchy->tree.at[id];
    Spot spot = {node->function, NONE};
    /* Going outwards, the call's line is in this node's function. */
    if (this_visit(browser)->inverted && node->call_line != UNKNOWN_LINE)
        spot.line = node->call_line;
    Row row = hierarchy->changes.count
                  ? change_row(id, spot, hierarchy->changes.at[id].inclusive)
                  : (Row){ROW_ITEM, id, spot, .inlined = node->inlined,
                          .figures = {node->inclusive, node->folded ? 0 : node->self, node->calls}};
    row.call_line = node->call_line;
    row.depth = node->depth - 1;
    return row;
}

Words node_words(Browser *browser, const Row *row) {
    const Hierarchy *hierarchy = this_hierarchy(browser);
    const TreeNode *node = &hierarchy->tree.at[row->index];
    if (row->kind == ROW_REST)
        return (Words){.name = arena_format(&browser->scratch, "%s",
                                            counted(node->omitted_count, "smaller call").text),
                       .name_style = STYLE_FAINT};
    const NodeChange *change = hierarchy->changes.count ? &hierarchy->changes.at[row->index] : NULL;
    Words words = change ? match_words(browser, change->match, change->inclusive)
                         : function_words(browser, node->function);
    if (node->folded) words.name = arena_format(&browser->scratch, "%s …", words.name);
    words.place = known_line(this_report(browser), node->call_line);
    return words;
}

const char *describe_node(Browser *browser, const Row *row) {
    const Scope *scope = this_scope(browser);
    const Report *report = scope->report;
    const Hierarchy *hierarchy = this_hierarchy(browser);
    const TreeNode *node = &hierarchy->tree.at[row->index];
    if (row->kind == ROW_REST) return "Too small to list. Focus on their caller (f) to see them.";
    if (scope->comparison) {
        const Cost *cost = hierarchy->changes.at[row->index].inclusive;
        return arena_format(
            &browser->scratch, "%s → %s: %s (%s)", report_cost(report, cost[BEFORE]).text,
            report_cost(report, cost[AFTER]).text, signed_cost(scope->comparison, cost).text,
            signed_share(scope->comparison, cost).text);
    }
    return arena_format(
        &browser->scratch, "%s, %s %s%s%s", report_share(report, node->inclusive).text,
        report_cost(report, node->inclusive).text, report->selection->event->after_total,
        node->calls ? " in " : "", node->calls ? counted(node->calls, "call").text : "");
}

static const Row *row_on_trail(Browser *browser, Id function) {
    if (!browser->trail.count || array_last(&browser->trail) != function) return NULL;
    Id node = hierarchy_find(this_hierarchy(browser), &browser->trail);
    array_each(row, &browser->rows) if (row->kind == ROW_ITEM && row->index == node) return row;
    return NULL;
}

const Row *find_node(Browser *browser, Spot spot) {
    const Row *row = row_on_trail(browser, spot.function);
    if (row || spot.function == NONE || !is_folded(browser) || row_for_spot(browser, spot))
        return row;
    const Selection *selection = this_report(browser)->selection;
    size_t visits = browser->history.count;
    bool folded_now =
        visits > 1 && browser->history.at[visits - 2].page == this_visit(browser)->page;
    if (folded_now || selection->mine[spot.function] || selection->hidden[spot.function])
        return NULL;
    this_visit(browser)->all_frames = true;
    fill_everything(browser);
    return NULL;
}

void leave_trail(Browser *browser) {
    const Row *row = selected_row(browser);
    if (!row) return;
    const TreeNode *nodes = this_hierarchy(browser)->tree.at;
    browser->trail.count = nodes[row->index].depth;
    array_reserve(&browser->trail, browser->trail.count);
    for (Id id = row->index; id; id = nodes[id].parent)
        browser->trail.at[nodes[id].depth - 1] = nodes[id].function;
}
