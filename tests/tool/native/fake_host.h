/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A host for native tests: libc's heap, and a small array as the program's memory. */
#ifndef FAKE_HOST_H
#define FAKE_HOST_H

#include "base/cursor.h"

enum { MEMORY_START = 0x100000, MEMORY_WORDS = 1 << 17 };
extern Address program_memory[MEMORY_WORDS];

/* The contents of the only file there is, which is named "subject". */
extern Cursor subject_file;

/* Seeded with the first argument, so that a failure can be repeated. */
void seed_random(int argc, char **argv);
unsigned below(unsigned limit);

#define CHECK(condition) ((condition) ? (void)0 : check_failed(__FILE__, __LINE__, #condition))
_Noreturn void check_failed(const char *file, int line, const char *condition);

#endif
