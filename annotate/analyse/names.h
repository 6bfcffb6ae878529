/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Names and paths as people read and type them. */
#ifndef FLAMEGRIND_ANALYSE_NAMES_H
#define FLAMEGRIND_ANALYSE_NAMES_H

#include "analyse/abridge.h"
#include "analyse/selection.h"

/* Short names have no parameters, template arguments or clone suffix, except where two functions
 * would then look alike. Short paths are relative, or keep just enough to be distinct. */
typedef struct Names Names;

/* With `full`, nothing is shortened. The strings last until names_free(). */
Names *names_new(const Selection *selection, bool full);
void names_free(Names *names);

const char *short_name(Names *names, Id function);
const char *short_path(Names *names, Id file);

/* `file:line`, with the short path. */
const char *short_line(Names *names, Id line);

/* A short name that may be shared, for use beside a line that tells which function it is. */
const char *plain_name(Names *names, Id function);

/* The last two components of a name, such as `Vec::contains`. Your own functions keep only a type
 * before them, not a namespace. A parallel region goes by the function that it is in. */
const char *brief_name(Names *names, Id function);

#endif
