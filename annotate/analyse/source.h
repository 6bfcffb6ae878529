/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Source text: the copy sealed into the profile, else the file on disk. */
#ifndef FLAMEGRIND_ANALYSE_SOURCE_H
#define FLAMEGRIND_ANALYSE_SOURCE_H

#include "symbolise/source_files.h"

typedef struct {
    Strings lines; /* line n is at[n - 1]; no line ends, tabs expanded, otherwise untrusted */
    bool newer;    /* it changed after the binary was built, so its lines may have moved */
} SourceText;

typedef struct Sources Sources;

Sources *sources_new(const Profile *profile, const SourceSearch *search);
void sources_free(Sources *sources);

/* NULL where the file is not found. The text lasts until sources_free(). */
const SourceText *source_text(Sources *sources, Id file);

/* One line without its indentation; empty where it is not found. */
const char *source_line(Sources *sources, Id line);

#endif
