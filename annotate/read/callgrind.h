/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The callgrind format as Callgrind, Cachegrind, Xdebug and others write it. */
#ifndef FLAMEGRIND_READ_CALLGRIND_H
#define FLAMEGRIND_READ_CALLGRIND_H

#include "model/profile.h"
#include "read/cursor.h"

typedef struct Callgrind Callgrind;

/* `guide` is as for read_profiles(). */
Callgrind *callgrind_new(Profile *profile, Cursor *cursor, const char *guide);

/* Takes the line at which the cursor stands. */
void callgrind_read_line(Callgrind *reader);

/* The lines so far turned out to be the start of one of our own parts. */
void callgrind_forget_header(Callgrind *reader);

/* Adds what was read to the profile. False if there was no foreign part. */
bool callgrind_finish(Callgrind *reader);

void callgrind_free(Callgrind *reader);

#endif
