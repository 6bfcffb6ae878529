/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "views/diff/parts.h"
#include "views/view.h"

enum { USUAL_ROWS = 30 };

void print_function_changes(const Comparison *comparison, size_t usual_rows) {
    static const Column columns[] = {
        CHANGE_COLUMNS, {"inclusive", .right = true}, {"function", .cut = CUT_START, .least = 16}};
    const Report *report = comparison->side[AFTER];
    FunctionChanges functions = function_changes(comparison);
    size_t shown = 0, top = report_top(report, usual_rows);
    Cost least = least_change(comparison, USUAL_THRESHOLD);
    while (shown < functions.count && shown < top && change_size(functions.at[shown].self) >= least)
        shown++;
    Rest rest = {0};
    for (size_t i = shown; i < functions.count; i++) add_to_rest(&rest, functions.at[i].self);

    print_section(report, "Functions, by change in self cost");
    if (shown) {
        Table *table = table_new(report, columns, COUNT_OF(columns));
        for (const FunctionChange *row = functions.at; row < functions.at + shown; row++) {
            change_cells(table, comparison, row->self);
            table_cell(table, change_style(row->inclusive), "%s",
                       signed_share(comparison, row->inclusive).text);
            name_cell(table, comparison, row->match, 0, row->inclusive);
        }
        table_print(table);
    }
    print_rest(comparison, "function", shown, &rest);
    array_free(&functions);
}

void compare_functions(const Comparison *comparison) {
    print_totals(comparison);
    print_function_changes(comparison, USUAL_ROWS);
}
