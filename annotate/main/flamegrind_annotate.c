/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cli/present.h"
#include "read/runs.h"
#include "symbolise/write_seal.h"

static Strings newest_run(const Options *options) {
    Strings paths = {0};
    find_newest_run(&paths);
    if (!paths.count)
        fail("there is no flamegrind.out.* here; record one with flamegrind ./app, or name a "
             "profile");
    if (options->quiet) return paths;
    if (paths.count == 1)
        warning("reading %s", paths.at[0]);
    else
        warning("reading %s and %zu more of the same run", paths.at[0], paths.count - 1);
    return paths;
}

static int seal(const Profile *profile, const Options *options) {
    bool whole = write_seals(profile, options->no_seal_source ? NULL : &options->report.sources);
    array_each(object, &profile->objects) {
        if (object->debug != DEBUG_FILE_MISSING && object->debug != DEBUG_FILE_CHANGED) continue;
        warning("%s has %s since the run, so the seal lacks its frames; name a copy of that build "
                "with --debug-dir=DIR",
                object->path, object->debug == DEBUG_FILE_MISSING ? "gone" : "been rebuilt");
        whole = false;
    }
    return whole ? 0 : EXIT_BAD_INPUT;
}

int main(int argc, char **argv) {
    static Options options;
    static const Profile *profile; /* never freed: exiting is quicker */
    options = options_parse(COMMAND_ANNOTATE, argc, argv);
    if (compares_directories(&options)) {
        check_destination(&options, &options.operands);
        const char *directory = options.operands.count == 1 ? options.operands.at[0] : NULL;
        return present_directories(directory, NULL, &options, stdout);
    }
    options.report.implied_profiles = !options.operands.count;
    if (options.report.implied_profiles) {
        array_free(&options.operands);
        options.operands = newest_run(&options);
    }
    Strings files = whole_runs(&options.operands);
    check_destination(&options, &files);
    array_free(&files);
    profile = load_or_fail(&options.operands, &options);
    int status = options.seal ? seal(profile, &options) : 0;
    if (options.seal && !options.view_chosen) return status;
    int view_status = present(profile, &options, stdout);
    return status ? status : view_status;
}
