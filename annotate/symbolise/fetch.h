/* SPDX-License-Identifier: GPL-2.0-or-later */
/* --debuginfod: files from the servers in DEBUGINFOD_URLS, through libdebuginfod and its cache. The
 * library is loaded only then, since it brings some thirty others that would slow every start. */
#ifndef FLAMEGRIND_SYMBOLISE_FETCH_H
#define FLAMEGRIND_SYMBOLISE_FETCH_H

#include "util/error.h"

/* Whether anything can be fetched. Call it before the others. */
bool fetch_prepare(Error *error);

/* Each gives the path of a copy, which the caller frees, or NULL. Where the servers fail, they warn
 * once and ask no more. */
char *fetch_debug_file(const char *build_id, const char *binary);
char *fetch_source(const char *build_id, const char *path);

#endif
