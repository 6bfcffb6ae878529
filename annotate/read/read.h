/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Reads profiles, ours or any other in the callgrind format, into the model. */
#ifndef FLAMEGRIND_READ_READ_H
#define FLAMEGRIND_READ_READ_H

#include "model/profile.h"

/* Sums the files; NULL on bad input. A foreign file's stacks are estimated from the costs of the
 * event `guide`, or of its first where that is NULL. The result is not yet symbolised. */
Profile *read_profiles(const Strings *paths, const char *guide, Error *error);

typedef struct {
    uint64_t pid;        /* 0 where unknown */
    const char *command; /* empty where unknown */
} ThreadOwner;

/* Per thread, its process. The caller frees the result. */
ThreadOwner *thread_owners(const Profile *profile);

/* `gzip` for `/usr/bin/gzip -9`. The caller frees it. */
char *program_of(const char *command);

#endif
