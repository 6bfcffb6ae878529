/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "views/diff/parts.h"
#include "views/view.h"

enum { TREE_ROWS = 50 };
static const double USUAL_TREE_THRESHOLD = 0.5;

/* The rows are chosen among this many of the heaviest nodes. */
enum { INVERTED_NODES = 200000 };

void compare_tree(const Comparison *comparison) {
    static const Column columns[] = {CHANGE_COLUMNS, {"function", .cut = CUT_START, .least = 20}};
    const Report *report = comparison->side[AFTER];
    bool inverted = report->options->inverted;
    TreeChanges whole = tree_changes(comparison);
    TreeLimits limits = {least_change(comparison, USUAL_TREE_THRESHOLD),
                         report_top(report, TREE_ROWS),
                         .libraries = inverted || report->options->threshold >= 0};
    if (inverted) {
        TreeChanges top_down = whole;
        size_t most = limits.most > INVERTED_NODES ? limits.most : INVERTED_NODES;
        whole = inverted_changes(comparison, &top_down, self_change, limits.least, most);
        array_free(&top_down);
    }
    size_t left_out;
    TreeChanges tree = changed_subtree(comparison, &whole, limits, &left_out);
    size_t shown = tree.count - 1;

    print_totals(comparison);
    print_section(report, inverted ? "Functions and their callers, by change in cost"
                                   : "Calls, by change in inclusive cost");
    if (shown) {
        Table *table = table_new(report, columns, COUNT_OF(columns));
        for (const NodeChange *node = tree.at + 1; node <= tree.at + shown; node++) {
            change_cells(table, comparison, node->inclusive);
            name_cell(table, comparison, node->match, node->depth - 1, node->inclusive);
        }
        table_print(table);
    }
    if (left_out)
        print_paragraph(report, STYLE_FAINT, "Left out: %s, which --top=0 shows.",
                        counted(left_out, "smaller change").text);
    double percent = change_threshold(comparison, USUAL_TREE_THRESHOLD);
    if (shown)
        print_paragraph(report, STYLE_FAINT,
                        "Changes below %g%% of the total%s count in their parent's row.", percent,
                        limits.libraries ? "" : ", and inside new or gone library calls,");
    else
        print_paragraph(report, STYLE_PLAIN, "No call changed by %g%% of the total or more.",
                        percent);
    array_free(&tree);
    array_free(&whole);
}
