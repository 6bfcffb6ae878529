/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Joins what ran to what was written: gives all code its function, and every site and block its
 * frames. They come from a seal, else from the binary's DWARF, else from the recorded lines. */
#ifndef FLAMEGRIND_SYMBOLISE_SYMBOLISE_H
#define FLAMEGRIND_SYMBOLISE_SYMBOLISE_H

#include "symbolise/source_files.h"

void symbolise(Profile *profile, const Strings *debug_directories, const SourceSearch *sources);

#endif
