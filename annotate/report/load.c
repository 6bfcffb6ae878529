/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "report/load.h"

#include "model/build.h"
#include "read/read.h"
#include "read/runs.h"
#include "symbolise/symbolise.h"
#include "util/path.h"
#include "util/progress.h"

static bool first_stands_for_all(const Strings *named) {
    if (named->count <= 1) return named->count;
    Strings files = whole_runs(&(Strings){named->at, 1, 1});
    bool same = files.count == named->count;
    for (size_t i = 0; same && i < files.count; i++) same = same_file(files.at[i], named->at[i]);
    array_free(&files);
    return same;
}

static const Profile *load(const Strings *files, const char *name, const ReportOptions *options,
                           Error *error) {
    Profile *profile = read_profiles(files, options->filters.event, error);
    if (profile && name) profile->name = add_string(profile, name);
    if (profile) symbolise(profile, &options->debug_directories, &options->sources);
    progress_done();
    return profile;
}

const Profile *load_profiles(const Strings *paths, const ReportOptions *options, Error *error) {
    Strings files = whole_runs(paths);
    const Profile *profile =
        load(&files, first_stands_for_all(paths) ? paths->at[0] : NULL, options, error);
    array_free(&files);
    return profile;
}

const Profile *load_files_alone(const Strings *files, const ReportOptions *options, Error *error) {
    return load(files, NULL, options, error);
}
