// SPDX-License-Identifier: GPL-2.0-or-later
// Asking another program a question.
#ifndef FLAMEGRIND_OS_CAPTURE_H
#define FLAMEGRIND_OS_CAPTURE_H

#include <stdbool.h>

enum { CAPTURED_LINE_SIZE = 256 };

// Runs `command` (looked up on PATH) with no input and, unless `libdir` is NULL, with that
// VALGRIND_LIB. `line` gets the first line that it writes to either output. True if it exited with
// status 0.
bool capture_first_line(const char *const *command, const char *libdir,
                        char line[CAPTURED_LINE_SIZE]);

#endif
