/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Strings: reading the program's, and making the tool's own. */
#ifndef FLAMEGRIND_CORE_TEXT_H
#define FLAMEGRIND_CORE_TEXT_H

#include "core/valgrind.h"

/* The program's string at `address`, cut at a generous length; or NULL if it cannot be read. It is
 * valid until the next call. */
const char *program_text(Address address);

/* The same for a string that has a length instead of an end. */
const char *program_bytes(Address address, size_t length);

/* With backslashes and control characters as \xHH. It is valid until the next call. */
const char *printable(const char *text);

/* A new string, which VG_(free) releases. */
char *format_text(const char *format, ...) PRINTF_CHECK(1, 2);

#endif
