/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "views/views.h"

#include "util/text.h"
#include "views/pictures.h"

#include <strings.h>

enum { TEXT = VIEW_TEXT, NEEDS = VIEW_NEEDS_ARGUMENT, COMPARES = VIEW_COMPARES };

const View views[] = {
    {"summary", NULL, view_summary, TEXT | COMPARES, "",
     "your hottest lines, loops and call path (the default)"},
    {"lines", NULL, view_lines, TEXT | COMPARES, "", "your lines, by own cost"},
    {"loops", NULL, view_loops, TEXT, "", "loops, with entries and iterations"},
    {"functions", NULL, view_functions, TEXT | COMPARES, "", "functions, by self cost"},
    {"tree", NULL, view_tree, TEXT | COMPARES, "", "the call tree, with call sites"},
    {"callers", "FN", view_callers, TEXT | NEEDS, "", "who calls FN, and what it calls"},
    {"source", "FILE", view_source, TEXT, "", "annotated source around the hot lines"},
    {"disasm", "FN", view_disasm, TEXT | NEEDS, "", "machine code with counts"},
    {"flame", NULL, view_flame, TEXT, "", "a flame graph in the terminal"},
    {"regions", NULL, view_regions, TEXT, "", "the regions that the program named"},
    {"against", "SAMPLED", view_against, TEXT | NEEDS, "",
     "each line's share of time beside its share of instructions"},
    {"folded", NULL, view_folded, VIEW_BARE, ".folded ", "one line per stack"},
    {"json", NULL, view_json, COMPARES, ".json ", "functions, lines, loops and regions as JSON"},
    {"svg", NULL, view_svg, COMPARES, ".svg ", "a flame graph"},
    {"html", NULL, view_html, COMPARES, ".html .htm ", "everything on one offline page"},
    {"dot", NULL, view_dot, 0, ".dot .gv .png .pdf ", "a call graph for Graphviz"},
    {"speedscope", NULL, view_speedscope, 0, ".speedscope.json .speedscope ", "for speedscope"},
    {"pprof", NULL, view_pprof, VIEW_BINARY, ".pb.gz .pprof ", "for pprof"},
    {"trace", NULL, view_trace, 0, ".trace.json .trace ", "the timeline, for Perfetto"},
    {0},
};

const View *view_named(const char *name) {
    for (const View *view = views; view->name; view++)
        if (strcmp(view->name, name) == 0) return view;
    return NULL;
}

const View *view_for_path(const char *path) {
    const View *best = NULL;
    size_t longest = 0, path_length = strlen(path);
    for (const View *view = views; view->name; view++) {
        for (const char *extension = view->extensions; *extension;) {
            size_t length = strcspn(extension, " ");
            if (length > longest && length <= path_length &&
                strncasecmp(path + path_length - length, extension, length) == 0) {
                best = view;
                longest = length;
            }
            extension += length + 1;
        }
    }
    return best;
}
