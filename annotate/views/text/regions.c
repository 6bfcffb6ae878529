/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "analyse/regions.h"

#include "report/ranking.h"
#include "views/text/parts.h"
#include "views/view.h"

/* A narrow terminal gets three digits. */
static void add_amount(Table *table, bool exact, uint64_t amount) {
    table_cell(table, STYLE_PLAIN, "%s",
               exact ? grouped(amount).text : abbreviated((double)amount).text);
}

bool view_regions(const Report *report) {
    static const Column columns[] = {{"region", .cut = CUT_MIDDLE, .least = 14},
                                     {"share", .right = true},
                                     {"count", .right = true},
                                     {"instructions", .right = true},
                                     {"mean", .right = true},
                                     {"least", .right = true},
                                     {"most", .right = true},
                                     {"wall", .right = true}};
    const SortKey *key;
    if (!chosen_key(report, region_keys, &key)) return false;
    RegionCosts rows = region_costs(report->selection);
    rank_array(report, key, &rows);
    Cost least = report_least(report, 0), rest = 0;
    size_t top = report_top(report, SIZE_MAX), shown = 0;
    bool exact = report->width >= 100;
    print_opening(report);
    Table *table = table_new(report, columns, COUNT_OF(columns));
    array_each(row, &rows) {
        const Region *region = row->region;
        if (shown >= top || row->selected < least) {
            rest += row->selected;
            continue;
        }
        table_cell(table, STYLE_STRONG, "%s", *region->name ? region->name : "\"\"");
        table_share(table, row->selected);
        add_amount(table, true, region->count);
        add_amount(table, true, region->total);
        add_amount(table, exact, region->count ? region->total / region->count : 0);
        add_amount(table, exact, region->least);
        add_amount(table, exact, region->most);
        table_cell(table, STYLE_PLAIN, "%s", duration(region->wall_us).text);
        shown++;
    }
    table_print(table);
    print_left_out(report, rows.count - shown, "region", rest);
    if (rows.count)
        print_wrapped(report, STYLE_FAINT, "Wall time is under Valgrind.%s",
                      report->selection->filtered ? " Only the share follows the filters." : "");
    else if (report->profile->sampled)
        print_wrapped(report, STYLE_PLAIN,
                      "Sampling sees no regions or marks. To see them, count instead: flamegrind "
                      "--regions PROGRAM.");
    else
        print_wrapped(report, STYLE_PLAIN,
                      "No region ran. Name one with FLAMEGRIND_BEGIN(\"name\") and "
                      "FLAMEGRIND_END(\"name\"), from <valgrind/flamegrind.h>.");
    array_free(&rows);
    return true;
}
