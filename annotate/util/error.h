/* SPDX-License-Identifier: GPL-2.0-or-later */
/* One-line messages on standard error, prefixed with the command's name. Control characters in
 * them are made visible, so a message may quote any input. */
#ifndef FLAMEGRIND_UTIL_ERROR_H
#define FLAMEGRIND_UTIL_ERROR_H

#define PRINTF_LIKE(text, first) __attribute__((format(printf, text, first)))

enum { EXIT_LIMIT_PASSED = 1, EXIT_BAD_INPUT = 2 };

/* Names the cause and the cure, then exits with EXIT_BAD_INPUT. */
_Noreturn void fail(const char *format, ...) PRINTF_LIKE(1, 2);

void warning(const char *format, ...) PRINTF_LIKE(1, 2);

/* Makes fail() exit with another status, such as that of the profiled program. */
void fail_with_status(int status);

#endif
