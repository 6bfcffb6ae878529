/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "analyse/tree_trim.h"
#include "views/text/parts.h"
#include "views/view.h"

#include <sys/param.h>

enum { USUAL_ROWS = 80 };
static const double USUAL_THRESHOLD = 1;

/* Deep trees get narrower guides, and past `most_levels` start again from the left. */
typedef struct {
    bool wide;
    uint32_t most_levels;
} Indentation;

static Indentation indentation_for(const Report *report, const Tree *tree) {
    uint32_t depth = 0, room = report->options->full_names ? 400 : MAX(report->width - 52, 8);
    array_each(node, tree) depth = MAX(depth, node->depth);
    return (Indentation){2 * depth <= room - room / 4, room};
}

static char *guides(const Tree *tree, const TreeNode *node, Indentation indentation) {
    uint32_t levels = (node->depth - 1) % indentation.most_levels;
    const char **marks = allocate(levels, sizeof *marks);
    char *text = allocate(4 * levels + 24, 1), *end = text;
    const TreeNode *at = node;
    for (uint32_t i = levels; i--; at = &tree->at[at->parent]) {
        bool more = at->next_sibling != NONE;
        marks[i] = at == node ? (more ? "├" : "└") : (more ? "│" : " ");
    }
    if (node->depth > indentation.most_levels)
        end += sprintf(end, "+%u ", node->depth - 1 - levels);
    for (uint32_t i = 0; i < levels; i++)
        end = stpcpy(stpcpy(end, marks[i]), indentation.wide ? " " : "");
    if (node->skipped) stpcpy(end, "… ");
    free((void *)marks);
    return text;
}

static void add_node(Table *table, const Report *report, const TreeNode *node, const char *indent) {
    table_share(table, node->inclusive);
    table_cell(table, STYLE_PLAIN, "%s",
               node->self && !report->options->inverted ? report_share(report, node->self).text
                                                        : "");
    table_cell(table, node->inlined ? STYLE_FAINT : STYLE_PLAIN, "%s",
               node->inlined ? "inlined" : count_or_blank(node->calls).text);
    table_indented_cell(table, indent, function_style(report, node->function),
                        short_name(report->names, node->function));
    table_cell(table, STYLE_PLACE, "%s", known_line(report, node->call_line));
}

bool view_tree(const Report *report) {
    bool inverted = report->options->inverted;
    const Column columns[] = {
        {inverted ? "share" : "incl.", .right = true},
        {"self", .right = true},
        {inverted ? NULL : "calls", .right = true},
        {inverted ? "function, then its callers" : "function", .cut = CUT_SCOPES, .least = 34},
        {inverted ? "calls at" : "called at", .cut = CUT_SCOPES, .least = 14}};
    Tree tree = tree_build_limited(report->selection,
                                   (TreeShape){.inverted = inverted,
                                               .by_call_site = true,
                                               .brief = !report->options->all_frames,
                                               .least = report_least(report, USUAL_THRESHOLD)},
                                   report_top(report, USUAL_ROWS));
    Indentation indentation = indentation_for(report, &tree);
    size_t left_out = 0;
    Cost rest = 0;
    print_opening(report);
    Table *table = table_new(report, columns, COUNT_OF(columns));
    array_each(node, &tree) {
        left_out += node->omitted_count;
        rest += node->omitted;
        if (!node->depth) continue;
        char *indent = guides(&tree, node, indentation);
        add_node(table, report, node, indent);
        free(indent);
    }
    table_print(table);
    if (left_out)
        print_wrapped(report, STYLE_FAINT,
                      "Left out: %s, %s in all, counted in the rows above them. "
                      "--threshold=PERCENT shows more.",
                      counted(left_out, "smaller call").text, report_share(report, rest).text);
    print_skipped(report, &tree);
    array_free(&tree);
    return true;
}
