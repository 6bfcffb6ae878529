/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Puts bytes in a file or in the spool, whole or not at all, with the rights of whichever process
 * calls it: the program's, or the scribe. */
#ifndef FLAMEGRIND_STORE_H
#define FLAMEGRIND_STORE_H

#include "core/valgrind.h"
#include "tool/spool_format.h"

typedef enum Errand {
    ERRAND_LOOK,  /* only see whether the file exists */
    ERRAND_WRITE, /* after its first `kept` bytes, in place of whatever else it held */
    ERRAND_SPOOL, /* add `record` to the spool */
} Errand;

/* It holds no pointers, so that it can be sent. */
typedef struct Order {
    Errand errand;
    uint64_t kept;
    SpoolRecord record; /* store() fills in the sizes */
    char path[VKI_PATH_MAX];
} Order;

/* Writes the contents. Returns their size, or a negated errno. */
typedef long Fill(int descriptor, void *data);

/* Returns the size of what the file then holds, or a negated errno. */
long store(const Order *order, Fill *fill, void *data);

/* 0, or the errno that says why a file could not be written there. */
int store_check(const char *path);

/* Whether it is a device or a pipe, beside which other files do not belong. */
bool is_special_file(const char *path);

#endif
