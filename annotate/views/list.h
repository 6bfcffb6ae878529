/* SPDX-License-Identifier: GPL-2.0-or-later */
/* One row per view, in the order of --help: its name, its argument, its flags, its extensions and
 * its help (see View). VIEW(x) is --x, printed by view_x(). COMPARING_VIEW(x) also works with
 * --diff, through compare_x(). views/view.h and cli/views.c each expand the rows. */

/* clang-format off */
COMPARING_VIEW(summary, NULL, VIEW_TEXT, "", "your hottest lines, loops and call path (the default)")
COMPARING_VIEW(browse, NULL, VIEW_TEXT | VIEW_INTERACTIVE, "",
               "lines, calls, flames and source, interactively")
COMPARING_VIEW(lines, NULL, VIEW_TEXT | VIEW_SORTS, "", "your lines, by own cost")
VIEW(loops, NULL, VIEW_TEXT | VIEW_SORTS, "", "loops, with entries and iterations")
COMPARING_VIEW(functions, NULL, VIEW_TEXT | VIEW_SORTS, "", "functions, by self cost")
COMPARING_VIEW(tree, NULL, VIEW_TEXT, "", "the call tree, with call sites")
VIEW(callers, "FN", VIEW_TEXT | VIEW_SORTS | VIEW_NEEDS_ARGUMENT, "",
     "who calls FN, and what it calls")
VIEW(source, "WHAT", VIEW_TEXT, "", "source with costs: the hot lines, FILE, FILE:LINE or FN")
VIEW(disasm, "FN", VIEW_TEXT | VIEW_NEEDS_ARGUMENT, "",
     "machine code with counts; also of FILE:LINE")
VIEW(flame, NULL, VIEW_TEXT, "", "a flame graph in the terminal")
COMPARING_VIEW(regions, NULL, VIEW_TEXT | VIEW_SORTS, "", "the regions that the program named")
VIEW(by, "KIND", VIEW_TEXT | VIEW_SORTS | VIEW_NEEDS_ARGUMENT, "",
     "totals by process, object, crate or file")
VIEW(quickfix, NULL, VIEW_TEXT | VIEW_SORTS | VIEW_BARE, "",
     "your hot lines as path:line:column, for editors")
VIEW(against, "SAMPLED", VIEW_TEXT | VIEW_NEEDS_ARGUMENT, "",
     "each line's share of time beside its share of instructions")
VIEW(folded, NULL, VIEW_BARE, ".folded ", "one line per stack")
COMPARING_VIEW(json, NULL, 0, ".json ", "functions, lines, loops and regions as JSON")
COMPARING_VIEW(svg, NULL, 0, ".svg ", "a flame graph")
COMPARING_VIEW(html, NULL, 0, ".html .htm ", "everything on one offline page")
VIEW(dot, NULL, 0, ".dot .gv .png .pdf ", "a call graph for Graphviz")
VIEW(speedscope, NULL, 0, ".speedscope.json .speedscope ", "for speedscope")
VIEW(pprof, NULL, VIEW_BINARY, ".pb.gz .pprof ", "for pprof")
VIEW(trace, NULL, 0, ".trace.json .trace ", "the timeline, for Perfetto")
/* clang-format on */
