/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cli/present.h"

#include "analyse/caveats.h"
#include "cli/compare.h"
#include "os/browser.h"
#include "util/output.h"
#include "util/path.h"

#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static void refuse_to_overwrite(const char *output, const Strings *profiles) {
    array_each(path, profiles) if (same_file(output, *path) || strcmp(output, *path) == 0)
        fail("-o %s would overwrite the profile; choose another name", output);
}

void check_destination(const Options *options, const Strings *profiles) {
    struct stat status;
    if (!options->output || strcmp(options->output, "-") == 0) return;
    refuse_to_overwrite(options->output, profiles);
    refuse_to_overwrite(options->output, &options->diff);
    if (stat(options->output, &status) == 0 && S_ISFIFO(status.st_mode))
        return; /* closing would end it */
    Output trial = output_open(options->output);
    output_discard(&trial);
}

/* It must not start with the profile's name, or KCachegrind would load it too. */
static char *default_path(const Profile *profile, const View *view) {
    const char *extension = *view->extensions ? view->extensions : ".txt";
    return format_string("flamegrind-%" PRIu64 "%.*s", profile->parts.at[0].pid,
                         (int)strcspn(extension, " "), extension);
}

static int print_view(Profile *profile, const Options *options, FILE *out) {
    if (options->view->flags & VIEW_BINARY && isatty(fileno(out)))
        fail("--%s writes binary data; name a file with -o", options->view->name);
    Report report = report_new(profile, options, out);
    int status = (options->diff.count ? compare_report : options->view->print)(&report);
    report_free(&report);
    Caveats caveats = options->view->flags & VIEW_BARE ? profile_caveats(profile) : (Caveats){0};
    for (size_t i = 0; i < caveats.count; i++) warning("%s", caveats.text[i]);
    return status;
}

int present(Profile *profile, const Options *options, FILE *text_out) {
    bool needs_file = options->open || (text_out != stdout && !(options->view->flags & VIEW_TEXT));
    if (!options->output && !needs_file && text_out != stdout)
        return print_view(profile, options, text_out);
    char *chosen = !options->output && needs_file ? default_path(profile, options->view) : NULL;
    const char *path = chosen ? chosen : options->output;
    Output output = output_open(path);
    bool tell = chosen || (text_out != stdout && !options->quiet && output.file != stdout);
    int status = print_view(profile, options, output.file);
    output_close(&output);
    if (tell) warning("wrote %s", path);
    if (options->open && !open_picture(path) && !status) status = EXIT_BAD_INPUT;
    free(chosen);
    return status;
}
