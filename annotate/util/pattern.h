/* SPDX-License-Identifier: GPL-2.0-or-later */
/* File names with Valgrind's `%p`, `%n`, `%q{VARIABLE}` and `%%`. The caller frees each string. */
#ifndef FLAMEGRIND_UTIL_PATTERN_H
#define FLAMEGRIND_UTIL_PATTERN_H

/* The name that the pattern gives a process's first file, for which `%n` is 1. For a bad pattern it
 * is NULL, and `*problem` says why, in words that follow the name of the option. */
char *pattern_expand(const char *pattern, int pid, char **problem);

/* A pattern that expands to `text`. */
char *pattern_quote(const char *text);

#endif
