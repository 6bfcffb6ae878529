/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "analyse/tree.h"
#include "util/text.h"
#include "views/view.h"

#include <inttypes.h>

/* The format has no escapes. A `;` would split the frame, and a number after a last space would be
 * read as a second count. */
static char *frame_text(const char *name) {
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    if (!out) fail("out of memory");
    text_put_safe(out, *name ? name : "???");
    fclose(out);
    for (char *at = text; (at = strchr(at, ';'));) *at = ':';
    char *space = strrchr(text, ' ');
    if (space && !space[1 + strspn(space + 1, "0123456789.")]) *space = '_';
    if (*text == '#' || *text == ' ') *text = '_';
    return text;
}

bool view_folded(const Report *report) {
    const Profile *profile = report->profile;
    Tree tree = tree_build(report->selection, (TreeShape){.inverted = report->options->inverted,
                                                          .by_name = true,
                                                          .merge_namesakes = true,
                                                          .least = report_least(report, 0)});
    char **texts = allocate(profile->functions.count, sizeof *texts);
    ARRAY(char) path = {0};
    ARRAY(size_t) lengths = {0}; /* of the path at each depth */
    array_push(&lengths, 0);
    if (tree.at[0].self + tree.at[0].omitted)
        fprintf(report->out, "[other] %" PRIu64 "\n", tree.at[0].self + tree.at[0].omitted);
    for (const TreeNode *node = tree.at + 1; node < tree.at + tree.count; node++) {
        if (!texts[node->function])
            texts[node->function] = frame_text(profile->functions.at[node->function].name);
        size_t length = strlen(texts[node->function]);
        lengths.count = node->depth;
        path.count = array_last(&lengths);
        if (path.count) array_push(&path, ';');
        array_reserve(&path, path.count + length);
        memcpy(path.at + path.count, texts[node->function], length);
        array_push(&lengths, path.count + length);
        if (!node->self && !node->omitted) continue;
        fwrite_unlocked(path.at, 1, path.count + length, report->out);
        fprintf(report->out, " %" PRIu64 "\n", node->self + node->omitted);
    }
    for (Id id = 0; id < profile->functions.count; id++) free(texts[id]);
    free((void *)texts);
    array_free(&path);
    array_free(&lengths);
    array_free(&tree);
    return true;
}
