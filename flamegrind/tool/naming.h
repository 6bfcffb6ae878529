/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The names of a run's profiles. docs/recording.md has the rules. */
#ifndef FLAMEGRIND_NAMING_H
#define FLAMEGRIND_NAMING_H

/* The first program's, which becomes the run's name. If it cannot be written, or would replace a
 * program, this ends the run. Otherwise it removes what an earlier run of that name left. */
char *name_first_program(void);

/* That of a child, or of a program that an exec started. It never fails, and replaces nothing. */
char *name_later_program(void);

enum { EXIT_CANNOT_WRITE = 2 };

#endif
