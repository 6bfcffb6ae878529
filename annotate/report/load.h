/* SPDX-License-Identifier: GPL-2.0-or-later */
/* From files to a model that is ready for reports. */
#ifndef FLAMEGRIND_REPORT_LOAD_H
#define FLAMEGRIND_REPORT_LOAD_H

#include "report/options.h"

/* Reads and sums profiles, and symbolises them. NULL on bad input. Free the result with
 * profile_free(). */
const Profile *load_profiles(const Strings *paths, const ReportOptions *options, Error *error);

/* The same, but a run's profile does not bring its dumps and children with it. */
const Profile *load_files_alone(const Strings *files, const ReportOptions *options, Error *error);

#endif
