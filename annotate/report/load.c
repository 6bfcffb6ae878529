/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "report/load.h"

#include "read/read.h"
#include "symbolise/symbolise.h"
#include "util/progress.h"

const Profile *load_profiles(const Strings *paths, const ReportOptions *options, Error *error) {
    Profile *profile = read_profiles(paths, options->filters.event, error);
    if (profile) symbolise(profile, &options->debug_directories, &options->sources);
    progress_done();
    return profile;
}
