/* SPDX-License-Identifier: GPL-2.0-or-later */
/* --dot: the call graph in Graphviz's language, or drawn by Graphviz. */
#include "os/process.h"
#include "report/callgraph.h"
#include "util/text.h"
#include "views/graphics/look.h"
#include "views/view.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <strings.h>

enum { NAME_COLUMNS = 48, CAPTION_COLUMNS = 130 };

/* Writes part of a quoted label, in which Graphviz reads backslashes and HTML entities. */
static void put_label(FILE *out, const char *text, int columns) {
    char *fitted = fitted_text(text, columns);
    for (const char *at = fitted; *at; at++) {
        if (*at == '"' || *at == '\\') fputc('\\', out);
        fputc(*at, out);
        if (*at == '&') fputs("amp;", out);
    }
    free(fitted);
}

/* From 0 to 1; the root keeps small shares apart. */
static double heat_of(const Report *report, Cost cost) {
    return sqrt(percent_of(cost, report->selection->total) / 100);
}

static void put_colour(FILE *out, const char *attribute, uint32_t cold, uint32_t hot, double heat) {
    fprintf(out, ", %s=\"#", attribute);
    for (int shift = 16; shift >= 0; shift -= 8) {
        double from = cold >> shift & 0xff, to = hot >> shift & 0xff;
        fprintf(out, "%02lx", lround(from + (to - from) * heat));
    }
    fputc('"', out);
}

static void put_node(FILE *out, const Report *report, const FunctionCost *node) {
    bool mine = report->selection->mine[node->function];
    double heat = heat_of(report, node->inclusive);
    fprintf(out, "  f%" PRIu32 " [label=\"", node->function);
    put_label(out, short_name(report->names, node->function), NAME_COLUMNS);
    fprintf(out, "\\n%s", report_share(report, node->inclusive).text);
    if (node->self) fprintf(out, " (self %s)", report_share(report, node->self).text);
    fprintf(out, "\", fontsize=%.0f", 11 + 12 * heat_of(report, node->self));
    put_colour(out, "fillcolor", mine ? 0xfff4e0 : 0xf3f6fa, mine ? 0xff9448 : 0x8fb4de, heat);
    put_colour(out, "color", mine ? 0xe8c9a0 : 0xc5cfdc, mine ? 0xc2410c : 0x3f6a9c, heat);
    fputs("];\n", out);
}

static void put_edge(FILE *out, const Report *report, const GraphEdge *edge) {
    const CallEdge *call = &edge->call;
    double heat = heat_of(report, call->cost);
    fprintf(out, "  f%" PRIu32 " -> f%" PRIu32 " [label=\" %s", call->caller, call->callee,
            call->cost || !call->recursive ? report_share(report, call->cost).text : "recursion");
    if (!edge->indirect && call->inlined)
        fputs("\\n inlined", out);
    else if (!edge->indirect && call->calls)
        fprintf(out, "\\n %s×", grouped(call->calls).text);
    fprintf(out, "\", penwidth=%.1f, weight=%.0f%s", 0.7 + 4 * heat * heat, 1 + 99 * heat * heat,
            edge->indirect ? ", style=dashed" : "");
    put_colour(out, "color", 0xb8b4ad, 0xc2410c, heat);
    fputs("];\n", out);
}

/* Graphviz does not wrap, and one long row would widen the whole picture. */
static void put_wrapped(FILE *out, char *text) {
    for (char *end; text; text = end ? end + 1 : NULL) {
        end = strlen(text) > CAPTION_COLUMNS ? memrchr(text, ' ', CAPTION_COLUMNS) : NULL;
        if (end) *end = '\0';
        put_label(out, text, 4 * CAPTION_COLUMNS);
        fputs("\\l", out);
    }
}

static void put_caption(FILE *out, const Report *report, const CallGraph *graph) {
    const Selection *selection = report->selection;
    fputs("  label=\"", out);
    put_label(out, report_title(report), 2 * NAME_COLUMNS);
    fprintf(out, ": %s ", report_cost(report, selection->total).text);
    put_label(out, event_after_cost(selection->event), NAME_COLUMNS);
    fputs("\\l", out);
    Sentences warnings = report_warnings(report, WARN_OF_ALL);
    array_each(sentence, &warnings) put_wrapped(out, *sentence);
    sentences_free(&warnings);
    fputs("Your code is orange and libraries are blue, deeper with inclusive cost.\\l", out);
    if (graph->functions_left_out)
        fprintf(out, "Left out: %s functions (self %s), through which dashed edges pass.\\l",
                grouped(graph->functions_left_out).text,
                report_share(report, graph->self_left_out).text);
    if (graph->edges_left_out)
        fprintf(out, "Left out: %s light edges.\\l", grouped(graph->edges_left_out).text);
    fputs(" \\l\";\n", out);
}

static void put_graph(FILE *out, const Report *report) {
    CallGraph graph = call_graph_build(report);
    fputs(
        "digraph profile {\n"
        "  graph [fontname=Helvetica, fontsize=12, labelloc=t, labeljust=l, pad=0.2, "
        "nodesep=0.25, ranksep=0.3];\n"
        "  node [fontname=Helvetica, shape=box, style=\"filled,rounded\", margin=\"0.14,0.07\"];\n"
        "  edge [fontname=Helvetica, fontsize=10, fontcolor=\"#55514b\", arrowsize=0.7];\n",
        out);
    put_caption(out, report, &graph);
    array_each(node, &graph.nodes) put_node(out, report, node);
    array_each(edge, &graph.edges) put_edge(out, report, edge);
    fputs("}\n", out);
    call_graph_free(&graph);
}

/* The option that makes dot draw the format of this path, or NULL. */
static const char *drawing_option(const char *path) {
    static const char *const options[] = {"-Tsvg", "-Tpng", "-Tpdf"};
    const char *dot = path ? strrchr(path, '.') : NULL;
    for (size_t i = 0; dot && i < COUNT_OF(options); i++)
        if (strcasecmp(dot + 1, options[i] + 2) == 0) return options[i];
    return NULL;
}

static bool run_dot(const Report *report, const char *option, FILE *graph) {
    const char *path = report->options->output;
    int status = process_run(&(Program){.words = (const char *[]){"dot", option, NULL},
                                        .input = graph,
                                        .output = report->out,
                                        .errors = stderr});
    if (status == PROCESS_NOT_STARTED)
        return refuse(report->error,
                      "cannot draw %s: Graphviz's dot is %s. Install the package graphviz, or "
                      "write a .dot file",
                      path, errno == ENOENT ? "missing" : "not runnable");
    return status == 0 ||
           refuse(report->error, "cannot draw %s: Graphviz's dot failed. A .dot file needs no dot",
                  path);
}

bool view_dot(const Report *report) {
    const char *path = report->options->output, *option = drawing_option(path);
    if (!option) {
        put_graph(report->out, report);
        return true;
    }
    FILE *graph = tmpfile();
    if (!graph) return refuse(report->error, "cannot draw %s: %s", path, strerror(errno));
    put_graph(graph, report);
    bool drawn = fflush(graph) == 0 && fseek(graph, 0, SEEK_SET) == 0
                     ? run_dot(report, option, graph)
                     : refuse(report->error, "cannot draw %s: %s", path, strerror(errno));
    fclose(graph);
    return drawn;
}
