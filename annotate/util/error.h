/* SPDX-License-Identifier: GPL-2.0-or-later */
/* One-line messages on standard error, prefixed with the command's name. Control characters in
 * them are made visible, so a message may quote any input. */
#ifndef FLAMEGRIND_UTIL_ERROR_H
#define FLAMEGRIND_UTIL_ERROR_H

#include <stdbool.h>

#define PRINTF_LIKE(text, first) __attribute__((format(printf, text, first)))

enum { EXIT_LIMIT_PASSED = 1, EXIT_BAD_INPUT = 2 };

/* Why a reader, an analysis or a view gave up: one sentence, with the cause and the cure. */
typedef struct {
    char text[4096];
} Error;

/* Sets the error and returns false, for `return refuse(error, ...)`. */
bool refuse(Error *error, const char *format, ...) PRINTF_LIKE(2, 3);

/* Names the cause and the cure, then exits with EXIT_BAD_INPUT. It is for the commands' own code,
 * and for running out of memory. */
_Noreturn void fail(const char *format, ...) PRINTF_LIKE(1, 2);

void warning(const char *format, ...) PRINTF_LIKE(1, 2);

/* Makes fail() exit with another status, such as that of the profiled program. */
void fail_with_status(int status);

#endif
