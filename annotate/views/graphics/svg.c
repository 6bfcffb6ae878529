/* SPDX-License-Identifier: GPL-2.0-or-later */
/* --svg: a flame graph that is complete as it stands. web/svg.js adds zoom and search. */
#include "compare/verdict.h"
#include "util/text.h"
#include "views/graphics/flame.h"
#include "views/view.h"
#include "views/web/assets.h"

#include <ctype.h>
#include <inttypes.h>

/* In pixels. web/svg.js lays the boxes out again by the same rules. */
enum { WIDTH = 1200, MARGIN = 16, INNER = WIDTH - 2 * MARGIN, ROW = 18, LABEL_MARGIN = 4 };
enum { TITLE_Y = 28, TOTAL_Y = 48, NOTE_HEIGHT = 18, SWATCH = 10 };
#define LETTER_WIDTH 6.65
#define LEGEND_LETTER_WIDTH 7

enum { MOST_BOXES = 5000, TITLE_COLUMNS = 80, NAME_COLUMNS = 200, LONGEST_FULL_NAME = 400 };
enum { WARNING_COLUMNS = 160 };
#define LEAST_PERCENT 0.02

typedef struct {
    const char *paint, *label;
} Key;

static const Key plain_keys[] = {{"mine1", "your code"},
                                 {"mine-inlined", "inlined"},
                                 {"library1", "library"},
                                 {"library-inlined", "inlined"},
                                 {0}};
static const Key compared_keys[] = {{"removed", "removed"}, {"less2", "less"}, {"same", "same"},
                                    {"more2", "more"},      {"added", "new"},  {0}};

/* Writes text for an element or an attribute, with an ellipsis for what passes `columns`. */
static void put_xml(FILE *out, const char *text, int columns) {
    char *fitted = fitted_text(text, columns);
    const char *rest = fitted;
    for (uint32_t character; (character = text_next(&rest));) {
        if (character < 0x80 && strchr("<>&\"", (int)character))
            fprintf(out, "&#%" PRIu32 ";", character);
        else
            text_put_character(out, character == 0xFFFE || character == 0xFFFF ? '?' : character);
    }
    free(fitted);
}

static void put_text(FILE *out, const char *attributes, int y, const char *text, int columns) {
    fprintf(out, "<text %s x=\"%d\" y=\"%d\">", attributes, MARGIN, y);
    put_xml(out, text, columns);
    fputs("</text>\n", out);
}

static char *cost_text(const Flame *flame, const FlameBox *box) {
    const Report *report = flame->boxes.at[0].shown.report;
    const char *noun = event_after_cost(report->selection->event);
    if (!flame->compared)
        return format_string("%s, %s %s", report_share(report, box->width).text,
                             report_cost(report, box->width).text, noun);
    Cost before = box->before, after = box->after;
    Numeral change = percentage(after > before ? after - before : before - after, before);
    const char *word = before == after ? "unchanged" : !before ? "new" : !after ? "removed" : NULL;
    return format_string("%s%s, %s → %s %s",
                         word             ? word
                         : after > before ? "+"
                                          : "−",
                         word ? "" : change.text, report_cost(report, before).text,
                         report_cost(report, after).text, noun);
}

static void put_tooltip(FILE *out, const Flame *flame, const FlameBox *box) {
    const char *name = shown_full_name(box->shown);
    char *cost = cost_text(flame, box), *about = shown_about(box->shown);
    fputs("<title>", out);
    put_xml(out, strlen(name) > LONGEST_FULL_NAME ? shown_name(box->shown) : name,
            LONGEST_FULL_NAME);
    fputc('\n', out);
    put_xml(out, cost, NAME_COLUMNS);
    fputc('\n', out);
    put_xml(out, about, NAME_COLUMNS);
    fputs("</title>", out);
    free(cost);
    free(about);
}

/* Drops leading namespaces until the name fits, or has none left. */
static const char *label_for(const char *name, int columns) {
    while (text_width(name) > columns) {
        const char *rest = name;
        while (isalnum((unsigned char)*rest) || *rest == '_') rest++;
        if (rest == name || !starts_with(rest, "::") || !rest[2] || rest[2] == '{') break;
        name = rest + 2;
    }
    return name;
}

static void put_box(FILE *out, const Flame *flame, const FlameBox *box, Cost start) {
    Cost total = flame->boxes.at[0].width;
    double x = percent_of(start, total) * INNER / 100;
    double width = total ? percent_of(box->width, total) * INNER / 100 : INNER;
    int y = (int)box->depth * ROW, columns = (int)((width - 2 * LABEL_MARGIN) / LETTER_WIDTH);
    fprintf(out, "<g class=\"paint %s\" data-start=\"%" PRIu64 "\" data-width=\"%" PRIu64 "\"",
            flame_paint(flame, box), start, box->width);
    if (flame->compared)
        fprintf(out, " data-before=\"%" PRIu64 "\" data-cost=\"%" PRIu64 "\"", box->before,
                box->after);
    fputs(" data-name=\"", out);
    put_xml(out, shown_name(box->shown), NAME_COLUMNS);
    fputs("\">", out);
    put_tooltip(out, flame, box);
    fprintf(out, "<rect x=\"%.1f\" y=\"%d\" width=\"%.1f\" height=\"%d\" rx=\"2\"/>", x, y,
            width > 1.5 ? width - 1 : 0.5, ROW - 1);
    fprintf(out, "<text x=\"%.1f\" y=\"%d\">", x + LABEL_MARGIN, y + ROW - 6);
    if (columns >= 3) put_xml(out, label_for(shown_name(box->shown), columns), columns);
    fputs("</text></g>\n", out);
}

static void put_boxes(FILE *out, const Flame *flame, uint32_t rows, int top) {
    Cost *next_start = allocate(rows + 1, sizeof *next_start);
    fprintf(out, "<g id=\"boxes\" transform=\"translate(%d %d)\">\n", MARGIN, top);
    array_each(box, &flame->boxes) {
        put_box(out, flame, box, next_start[box->depth]);
        next_start[box->depth + 1] = next_start[box->depth];
        next_start[box->depth] += box->width;
    }
    fputs("</g>\n", out);
    free(next_start);
}

static int key_width(const Key *key) {
    return 2 * SWATCH + 6 + (int)strlen(key->label) * LEGEND_LETTER_WIDTH;
}

static void put_legend(FILE *out, const Key *keys) {
    int x = SWATCH;
    for (const Key *key = keys; key->paint; key++) x -= key_width(key);
    fprintf(out, "<g id=\"legend\" transform=\"translate(%d)\">\n", WIDTH - MARGIN);
    for (const Key *key = keys; key->paint; x += key_width(key++))
        fprintf(out,
                "<rect class=\"%s\" x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" rx=\"2\"/>"
                "<text class=\"quiet\" x=\"%d\" y=\"%d\">%s</text>\n",
                key->paint, x, TOTAL_Y - SWATCH + 1, SWATCH, SWATCH, x + SWATCH + 5, TOTAL_Y,
                key->label);
    fputs("</g>\n", out);
}

static void put_start(FILE *out, int height, const char *title) {
    fprintf(out,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
            "<svg xmlns=\"http://www.w3.org/2000/svg\" class=\"paint\" width=\"%d\" height=\"%d\" "
            "viewBox=\"0 0 %d %d\">\n<title>",
            WIDTH, height, WIDTH, height);
    put_xml(out, title, TITLE_COLUMNS);
    fprintf(out,
            "</title>\n<style><![CDATA[\n%s%s@media (prefers-color-scheme: dark) {\n%s}\n"
            "]]></style>\n<rect class=\"paper\" width=\"100%%\" height=\"100%%\" rx=\"8\"/>\n",
            asset_light_css, asset_svg_css, asset_dark_css);
    put_text(out, "id=\"title\"", TITLE_Y, title, TITLE_COLUMNS);
}

/* SVG does not wrap text. */
static Sentences broken_into_rows(const Sentences *sentences) {
    Sentences rows = {0};
    array_each(sentence, sentences) {
        for (const char *rest = *sentence; *rest; rest += strspn(rest, " ")) {
            const char *end =
                strlen(rest) > WARNING_COLUMNS ? memrchr(rest, ' ', WARNING_COLUMNS) : NULL;
            if (!end)
                end = strlen(rest) > WARNING_COLUMNS ? strchrnul(rest, ' ') : strchr(rest, '\0');
            add_sentence(&rows, "%.*s", (int)(end - rest), rest);
            rest = end;
        }
    }
    return rows;
}

static void put_picture(const Report *report, const Flame *flame, const Sentences *warnings) {
    FILE *out = report->out;
    Sentences caveats = broken_into_rows(warnings);
    uint32_t rows = 0;
    array_each(box, &flame->boxes) {
        if (box->depth >= rows) rows = box->depth + 1;
    }
    char *note = flame_note(flame), *cost = cost_text(flame, &flame->boxes.at[0]);
    char *total = format_string("%s%s", flame->compared ? cost : strchr(cost, ' ') + 1,
                                report->options->inverted ? ", inverted: callers are below" : "");
    int top = TOTAL_Y + (int)caveats.count * NOTE_HEIGHT + 12, bottom = top + (int)rows * ROW;

    put_start(out, bottom + MARGIN + (*note ? NOTE_HEIGHT : 0), report_title(report));
    put_text(out, "id=\"details\" class=\"quiet\"", TOTAL_Y, total, NAME_COLUMNS);
    for (size_t i = 0; i < caveats.count; i++)
        put_text(out, "class=\"caveat\"", TOTAL_Y + (int)(i + 1) * NOTE_HEIGHT, caveats.at[i],
                 NAME_COLUMNS);
    put_legend(out, flame->compared ? compared_keys : plain_keys);
    put_boxes(out, flame, rows, top);
    if (*note)
        put_text(out, "id=\"note\" class=\"quiet\"", bottom + NOTE_HEIGHT, note, NAME_COLUMNS);
    fprintf(out, "<script><![CDATA[\n\"use strict\";\n{\n%s}\n]]></script>\n</svg>\n",
            asset_svg_js);
    sentences_free(&caveats);
    free(note);
    free(cost);
    free(total);
}

static FlameShape shape_for(const Report *report) {
    return (FlameShape){.inverted = report->options->inverted,
                        .most_boxes = MOST_BOXES,
                        .least_percent = LEAST_PERCENT};
}

bool view_svg(const Report *report) {
    Flame flame = flame_build(report, shape_for(report));
    Sentences warnings = report_warnings(report, WARN_OF_ALL);
    put_picture(report, &flame, &warnings);
    sentences_free(&warnings);
    flame_free(&flame);
    return true;
}

void compare_svg(const Comparison *comparison) {
    const Report *report = comparison->side[AFTER];
    TreeChanges tree = tree_changes(comparison);
    Flame flame = flame_compare(comparison, &tree, shape_for(report));
    array_free(&tree);
    Sentences warnings = comparison_warnings(comparison);
    put_picture(report, &flame, &warnings);
    sentences_free(&warnings);
    flame_free(&flame);
}
