/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "views/diff/page.h"

#include <stdarg.h>

/* Names and paths must not become markup or mentions. A comment ends a word invisibly. */
static void put_prose(FILE *out, const char *text) {
    for (uint32_t character; (character = text_next(&text));) {
        if (character < 128 && strchr("\\`*_[]<>&|~$", (int)character)) fputc('\\', out);
        text_put_character(out, text_is_control(character) ? '?' : character);
        if (character == '@' || character == '#') fputs("<!-- -->", out);
    }
}

static void put_code(FILE *out, const char *text) {
    if (!text[0]) return;
    size_t fence = 1;
    for (const char *at = text; (at = strchr(at, '`')); at += strspn(at, "`"))
        if (strspn(at, "`") >= fence) fence = strspn(at, "`") + 1;
    /* One space on each side is dropped again by the renderer. */
    const char *pad = fence > 1 ? " " : "";
    for (size_t i = 0; i < fence; i++) fputc('`', out);
    fputs(pad, out);
    for (uint32_t character; (character = text_next(&text));) {
        if (character == '|') fputc('\\', out);
        text_put_character(out, text_is_control(character) ? '?' : character);
    }
    fputs(pad, out);
    for (size_t i = 0; i < fence; i++) fputc('`', out);
}

void page_sentence(const Report *report, Style style, const char *format, ...) {
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (length < 0) fail("out of memory");
    if (report->options->markdown) {
        const char *emphasis = style == STYLE_PLAIN || style == STYLE_FAINT ? "" : "**";
        fputs(emphasis, report->out);
        put_prose(report->out, text);
        fprintf(report->out, "%s\n\n", emphasis);
    } else {
        print_wrapped(report, style, "%s", text);
    }
    free(text);
}

void page_title(const Report *report, const char *title) {
    if (report->options->markdown) {
        fprintf(report->out, "#### %s\n\n", title);
        return;
    }
    fputc('\n', report->out);
    print_row(report, STYLE_STRONG, "%s", title);
}

PageTable page_table(const Report *report, const Column *columns, size_t count) {
    PageTable table = {report, columns, count, 0, NULL};
    if (!report->options->markdown) {
        table.terminal = table_new(report, columns, count);
        return table;
    }
    for (size_t i = 0; i < count; i++) fprintf(report->out, "| %s ", columns[i].title);
    fputs("|\n", report->out);
    for (size_t i = 0; i < count; i++) fputs(columns[i].right ? "|--:" : "|---", report->out);
    fputs("|\n", report->out);
    return table;
}

void page_cell(PageTable *table, Style style, const char *text) {
    if (table->terminal) {
        table_cell(table->terminal, style, "%s", text);
        return;
    }
    FILE *out = table->report->out;
    fputs("| ", out);
    if (table->columns[table->next_column].right) {
        put_prose(out, text);
    } else {
        for (; *text == ' '; text++) fputs("&ensp;", out);
        put_code(out, text);
    }
    table->next_column = (table->next_column + 1) % table->column_count;
    fputs(table->next_column ? " " : " |\n", out);
}

void page_indented_cell(PageTable *table, uint32_t depth, const char *text) {
    uint32_t room = table->report->width > 80 ? (uint32_t)table->report->width - 64 : 16;
    char *indent = depth < room
                       ? format_string("%*s", (int)depth, "")
                       : format_string("+%u %*s", depth - depth % room, (int)(depth % room), "");
    if (table->terminal) {
        table_indented_cell(table->terminal, indent, STYLE_PLAIN, text);
    } else {
        char *indented = format_string("%s%s", indent, text);
        page_cell(table, STYLE_PLAIN, indented);
        free(indented);
    }
    free(indent);
}

void page_note(PageTable *table, size_t column, const char *text) {
    if (table->terminal) {
        table_note(table->terminal, column, STYLE_FAINT, "%s", text);
        return;
    }
    /* A Markdown cell cannot span columns, so the remark goes in the last, which is the widest. */
    for (size_t i = 1; i <= table->column_count; i++)
        page_cell(table, STYLE_FAINT, i == table->column_count ? text : "");
}

void page_table_end(PageTable *table) {
    if (table->terminal)
        table_print(table->terminal);
    else
        fputc('\n', table->report->out);
}
