/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Keeps Valgrind's core from reading symbols and unwind tables until it needs them, which in most
 * runs it never does. That is half of a small program's start-up, and seconds of a compiler's.
 *
 * The core is told that reading a file failed. It keeps its notes of the file's mappings, and tries
 * again when it hears of one more, so telling it of the code again makes it catch up. That happens
 * before it unwinds a stack, when a file has functions that wrap or replace others, and before code
 * is unmapped, which would leave its notes stale. */
#ifndef FLAMEGRIND_CORE_SYMBOLS_H
#define FLAMEGRIND_CORE_SYMBOLS_H

void core_symbols_put_off(void);

#endif
