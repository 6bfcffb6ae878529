/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "views/browse/frame.h"

#include "compare/verdict.h"
#include "views/browse/details.h"
#include "views/browse/grid.h"

#include <sys/param.h>

enum {
    LEAST_WIDTH = 40,
    LEAST_HEIGHT = 10,
    PREVIEW_FROM_HEIGHT = 20,
    TALL = 40,
    NUMBERED_FROM_WIDTH = 78
};

const Page *const tabs[TAB_COUNT] = {&lines_page, &loops_page, &functions_page, &tree_page,
                                     &calls_page, &flame_page, &source_page,    &machine_page};

int tab_of(const Page *page) {
    for (int i = 0; i < TAB_COUNT; i++)
        if (tabs[i] == page) return i;
    return -1;
}

void add_button(Browser *browser, Strip strip, ButtonKind kind, int value) {
    array_push(&browser->buttons, (Button){strip, kind, value});
}

typedef struct {
    Area filters, warnings, body, details;
} Layout;

static Layout lay_out(Browser *browser) {
    const Page *page = this_visit(browser)->page;
    const Scope *scope = this_scope(browser);
    const Filters *filters = &scope->options.filters;
    int height = screen_height();
    bool is_tab = tab_of(page) >= 0, roomy = height >= PREVIEW_FROM_HEIGHT;
    bool previews = page->previews && roomy && scope->has_own_code && !browser->no_preview;
    /* An unfolded flame graph is tall. */
    if (page->draw && this_visit(browser)->all_frames && height < TALL) previews = false;
    Layout layout = {.filters = {2, filters->focus.count || filters->hide.count}};
    layout.warnings =
        (Area){2 + layout.filters.height, is_tab ? (int)MIN(scope->warnings.count, 1U + roomy) : 0};
    layout.details.height = !is_tab ? 0 : previews ? MIN(height / 3, 15) : 1 + roomy;
    layout.details.top = height - 1 - layout.details.height;
    layout.body.top = layout.warnings.top + layout.warnings.height + (browser->title != NULL) +
                      (browser->fields.count && !page->draw);
    layout.body.height = MAX(1, layout.details.top - layout.body.top);
    return layout;
}

int body_height(Browser *browser) {
    return lay_out(browser).body.height;
}

/* Draws at the start of the strip, and leaves it what remains. Returns what was taken. */
static Strip put(Strip *strip, Look look, const char *text) {
    Strip taken = {strip->row, strip->left, screen_text(*strip, look, text, CUT_END)};
    strip->left += taken.width;
    strip->width -= taken.width;
    return taken;
}

static Strip whole_row(int row) {
    return (Strip){row, 1, screen_width() - 1};
}

static char *describe_change(const Comparison *comparison) {
    const Report *report = comparison->side[AFTER];
    const Cost *total = comparison->total;
    return format_string(
        "%s %s → %s (%s)", report->selection->event->name, report_cost(report, total[BEFORE]).text,
        report_cost(report, total[AFTER]).text, signed_share(comparison, total).text);
}

static void draw_heading(const Scope *scope) {
    char *total =
        scope->comparison ? describe_change(scope->comparison) : describe_total(scope->report);
    Strip row = whole_row(0);
    Look strong = {.style = STYLE_STRONG};
    int room = row.width - text_width(total) - 2;
    if (room > 4) {
        row.left += screen_text((Strip){0, row.left, room}, strong, report_title(scope->report),
                                CUT_COMMAND);
        put(&row, strong, ": ");
    }
    put(&row, strong, total);
    free(total);
}

static void draw_tabs(Browser *browser) {
    bool numbered = screen_width() >= NUMBERED_FROM_WIDTH;
    Strip row = {1, 0, screen_width()};
    for (int i = 0; i < TAB_COUNT; i++) {
        bool shown = tabs[i] == this_visit(browser)->page;
        Look look = {shown ? STYLE_STRONG : STYLE_PLAIN, .selected = shown};
        /* Without numbers, neighbours share the space between them. */
        bool lit = shown || (!numbered && i && tabs[i - 1] == this_visit(browser)->page);
        Strip tab = put(&row, (Look){STYLE_FAINT, .selected = lit},
                        numbered ? arena_format(&browser->scratch, " %d ", i + 1) : " ");
        tab.width += put(&row, look, tabs[i]->name).width;
        if (numbered || i + 1 == TAB_COUNT) tab.width += put(&row, look, " ").width;
        add_button(browser, tab, BUTTON_KEY, '1' + i);
    }
}

static void put_names(Strip *row, const char *label, const Strings *names) {
    array_each(name, names) {
        char *bare = bare_name(*name);
        put(row, (Look){.style = STYLE_FAINT}, name == names->at ? label : ", ");
        put(row, (Look){.style = STYLE_PLACE}, text_without_scopes(bare, screen_width() / 3));
        free(bare);
    }
    if (names->count) put(row, (Look){0}, "  ");
}

static void draw_filters(Browser *browser, Area area) {
    const Filters *filters = &this_scope(browser)->options.filters;
    Strip row = whole_row(area.top);
    if (!area.height) return;
    put_names(&row, "focus: ", &filters->focus);
    put_names(&row, "hidden: ", &filters->hide);
    add_button(browser, put(&row, (Look){.style = STYLE_FAINT}, "(u drops them)"), BUTTON_KEY, 'u');
}

static void draw_warnings(Browser *browser, Area area) {
    const Sentences *warnings = &this_scope(browser)->warnings;
    for (int i = 0; i < area.height; i++) {
        Strip row = whole_row(area.top + i);
        add_button(browser, row, BUTTON_KEY, 'w');
        size_t more = i + 1 == area.height ? warnings->count - area.height : 0;
        put(&row, (Look){.style = STYLE_WARM}, "! ");
        const char *hint = more ? arena_format(&browser->scratch, " (w: %zu more)", more)
                           : text_width(warnings->at[i]) > row.width ? " (w)"
                                                                     : "";
        row.width -= text_width(hint);
        put(&row, (Look){.style = STYLE_WARM}, warnings->at[i]);
        row.width += text_width(hint);
        put(&row, (Look){.style = STYLE_FAINT}, hint);
    }
}

static int hinted_key(const char *name) {
    static const struct {
        const char *name;
        int key;
    } keys[] = {{"Enter", INPUT_ENTER}, {"Esc", INPUT_ESCAPE}, {"Space", ' '},
                {"Tab", '\t'},          {"→", INPUT_RIGHT},    {"←", INPUT_LEFT}};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (strcmp(keys[i].name, name) == 0) return keys[i].key;
    return *name;
}

/* A hint is left out if it would leave less than `spare` columns. */
static void put_hint(Browser *browser, Strip *row, const char *key, const char *what, int spare) {
    if (text_width(key) + 1 + text_width(what) + spare > row->width) return;
    Strip hint = put(row, (Look){.style = STYLE_STRONG}, key);
    hint.width += put(row, (Look){0}, arena_format(&browser->scratch, " %s", what)).width;
    row->left += 2;
    row->width -= 2;
    add_button(browser, hint, BUTTON_KEY, hinted_key(key));
}

static void put_hints(Browser *browser, Strip *row, const char *hints, int spare) {
    char *rest = arena_format(&browser->scratch, "%s", hints ? hints : "");
    for (char *hint; (hint = strsep(&rest, "|")) && *hint;) {
        const char *key = strsep(&hint, " ");
        put_hint(browser, row, key, hint, spare);
    }
}

static void draw_footer(Browser *browser) {
    enum { LAST_HINTS_WIDTH = 2 + sizeof "? keys  q quit" };
    const Page *page = this_visit(browser)->page;
    Strip row = whole_row(screen_height() - 1);
    if (browser->typing) {
        put(&row, (Look){0}, arena_format(&browser->scratch, "/%s", browser->query));
        put(&row, (Look){.selected = true}, " ");
        put(&row, (Look){0}, " ");
    }
    if (browser->message) put(&row, (Look){.style = STYLE_WARM}, browser->message);
    if (browser->typing || browser->message) return;
    const char *enter =
        selected_row(browser) ? page->enter(browser, selected_row(browser), true) : NULL;
    if (enter) put_hint(browser, &row, "Enter", enter, LAST_HINTS_WIDTH);
    if (browser->history.count > 1) put_hint(browser, &row, "Esc", "back", LAST_HINTS_WIDTH);
    put_hints(browser, &row, page->hints, LAST_HINTS_WIDTH);
    if (tab_of(page) >= 0) {
        if (screen_width() < NUMBERED_FROM_WIDTH)
            put_hints(browser, &row, "Tab page", LAST_HINTS_WIDTH);
        put_hints(browser, &row, "e edit|/ search|f focus|x hide", LAST_HINTS_WIDTH);
        if (page->sorts) put_hints(browser, &row, "s sort", LAST_HINTS_WIDTH);
        put_hints(browser, &row, "t thread|v event", LAST_HINTS_WIDTH);
    } else if (browser->top + browser->body.height < browser->rows.count) {
        put_hints(browser, &row, "j more", LAST_HINTS_WIDTH);
    }
    put_hints(browser, &row, "? keys|q quit", 0);
}

static void draw_page(Browser *browser, Layout layout) {
    const Page *page = this_visit(browser)->page;
    if (browser->title)
        screen_text(whole_row(layout.warnings.top + layout.warnings.height),
                    (Look){.style = page->previews ? STYLE_FAINT : STYLE_STRONG}, browser->title,
                    CUT_MIDDLE);
    if (!browser->rows.count && tab_of(page) >= 0)
        screen_text(whole_row(layout.body.top), (Look){0}, "Nothing here has a cost.", CUT_END);
    else
        (page->draw ? page->draw : draw_grid)(browser, layout.body);
}

void draw_frame(Browser *browser) {
    Layout layout = lay_out(browser);
    browser->body = layout.body;
    browser->buttons.count = 0;
    arena_free(&browser->scratch);
    screen_erase();
    if (screen_width() < LEAST_WIDTH || screen_height() < LEAST_HEIGHT) {
        screen_text(whole_row(0), (Look){0}, "Too small: enlarge, or q", CUT_END);
    } else {
        draw_heading(this_scope(browser));
        draw_tabs(browser);
        draw_filters(browser, layout.filters);
        draw_warnings(browser, layout.warnings);
        draw_page(browser, layout);
        draw_details(browser, layout.details);
        draw_footer(browser);
    }
    screen_show();
}
