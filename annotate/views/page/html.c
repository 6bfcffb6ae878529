/* SPDX-License-Identifier: GPL-2.0-or-later */
/* --html: one offline page. */
#include "views/page/sections.h"
#include "views/view.h"
#include "views/web/assets.h"

static void start_document(Page *page) {
    fprintf(page->report->out,
            "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
            "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
            "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
            "img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n"
            "<title>Flamegrind</title>\n<link rel=\"icon\" href=\"data:,\">\n"
            "<style>\n%s%s</style>\n"
            "<style id=\"dark\" media=\"(prefers-color-scheme: dark)\">\n%s</style>\n"
            "<body>\n%s<script id=\"profile\" type=\"application/json\">\n",
            asset_light_css, asset_page_css, asset_dark_css, asset_page_html);
    json_object(&page->json, NULL);
    json_text(&page->json, "command", report_title(page->report));
    json_flag(&page->json, "inverted", page->report->options->inverted);
}

static void end_document(Page *page) {
    page_put_frames(page);
    page_put_files(page);
    json_end(&page->json);
    fprintf(page->report->out, "</script>\n<script type=\"module\">\n%s</script>\n</html>\n",
            asset_page_js);
    page_free(page);
}

bool view_html(const Report *report) {
    Page page = page_new(report);
    start_document(&page);
    page_put_timeline(&page);
    page_put_scopes(&page);
    end_document(&page);
    return true;
}

void compare_html(const Comparison *comparison) {
    Page page = page_new(comparison->side[AFTER]);
    page.comparing = true;
    start_document(&page);
    json_take_text(&page.json, "base", base_sentence(comparison));
    page_put_compared_scope(&page, comparison);
    end_document(&page);
}
