/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "views/text/flame.h"

#include "analyse/tree.h"
#include "util/graph.h"
#include "views/text/parts.h"
#include "views/view.h"

#include <math.h>

enum { USUAL_ROWS = 60, NARROWEST_BOX = 2 };

/* Pale backgrounds under black text read on any theme: warm for your code, cool for the rest. */
static const int own_colors[] = {209, 215, 216, 221, 222, 214},
                 other_colors[] = {152, 153, 117, 146, 110, 189};

typedef struct {
    int left, right;
} Box;

int flame_color(const Report *report, Id function) {
    const char *name = report->profile->functions.at[function].name;
    size_t shade = hash_bytes(name, strlen(name)) % COUNT_OF(own_colors);
    return report->selection->mine[function] ? own_colors[shade] : other_colors[shade];
}

static void print_box(const Report *report, const TreeNode *node, int width) {
    const char *name = short_name(report->names, node->function);
    int room = width - 1 - !report->color;
    Numeral share = report_share(report, node->inclusive);
    if (text_width(name) > room)
        name = text_without_scopes(plain_name(report->names, node->function), room);
    if (report->color) {
        fprintf(report->out, "\033[38;5;16;48;5;%dm", flame_color(report, node->function));
    } else {
        fputc('[', report->out);
    }
    int used = node->skipped && text_width(name) + 2 <= room
                   ? text_put_fitted(report->out, "… ", 2, CUT_END)
                   : 0;
    if (room > 2) used += text_put_fitted(report->out, name, room - used, CUT_END);
    if (used && used + 1 + (int)strlen(share.text) <= room)
        used += fprintf(report->out, " %s", share.text);
    if (!report->color && used && used < room) used += fprintf(report->out, " ");
    for (; used < room; used++)
        fputc(report->color                             ? ' '
              : report->selection->mine[node->function] ? '='
                                                        : '-',
              report->out);
    fputs(report->color ? "\033[0m " : "]", report->out);
}

/* Edges are rounded from running sums, so a box never passes its parent's. */
static Box *lay_out(const Report *report, const Tree *tree) {
    Box *boxes = allocate(tree->count, sizeof *boxes);
    Cost *next = allocate(tree->count, sizeof *next);
    double scale = report->width / (double)tree->at[0].inclusive;
    for (Id id = 1; id < tree->count; id++) {
        const TreeNode *node = &tree->at[id];
        next[id] = next[node->parent];
        next[node->parent] += node->inclusive;
        boxes[id] = (Box){(int)lround((double)next[id] * scale),
                          (int)lround((double)next[node->parent] * scale)};
    }
    free(next);
    return boxes;
}

bool view_flame(const Report *report) {
    Cost least = report_least(report, 100.0 * NARROWEST_BOX / report->width), rest = 0;
    Tree tree = tree_build(report->selection, (TreeShape){.inverted = report->options->inverted,
                                                          .brief = !report->options->all_frames,
                                                          .least = least});
    Box *boxes = lay_out(report, &tree);
    Groups rows = group_by(&tree, depth, tree.count);
    size_t top = report_top(report, USUAL_ROWS);
    print_opening(report);
    rest += tree.at[0].omitted;
    for (Id depth = 1; depth < tree.count && rows.first[depth] < rows.first[depth + 1]; depth++) {
        int at = 0;
        each_member(id, &rows, depth) {
            Box box = boxes[*id];
            bool drawn = depth <= top && box.right - box.left >= NARROWEST_BOX;
            rest += tree.at[*id].omitted + (drawn ? 0 : tree.at[*id].self);
            if (!drawn) continue;
            fprintf(report->out, "%*s", box.left - at, "");
            print_box(report, &tree.at[*id], box.right - box.left);
            at = box.right;
        }
        if (at) fputc('\n', report->out);
    }
    fputc('\n', report->out);
    print_wrapped(report, STYLE_FAINT,
                  "%s are below, and %s your code. Left out: %s in frames too narrow or too deep; "
                  "--focus=FN zooms in.",
                  report->options->inverted ? "Callers" : "Callees",
                  report->color ? "warm colours are" : "=== is", report_share(report, rest).text);
    print_skipped(report, &tree);
    groups_free(&rows);
    free(boxes);
    array_free(&tree);
    return true;
}
