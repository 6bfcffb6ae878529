/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cli/load.h"

#include "read/read.h"
#include "symbolise/symbolise.h"
#include "util/progress.h"

Profile *load_unselected(const Strings *paths, const Options *options) {
    Profile *profile = read_profiles(paths, options->filters.event);
    symbolise(profile, &options->debug_directories, &options->sources);
    progress_done();
    return profile;
}

Profile *load_profiles(const Strings *paths, const Options *options) {
    Profile *profile = load_unselected(paths, options);
    select_costs(profile, &options->filters);
    return profile;
}
