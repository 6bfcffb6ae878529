/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Whether this kernel has what it takes to look at another process. WSL 1 has not. */
#ifndef FLAMEGRIND_OS_TRACING_H
#define FLAMEGRIND_OS_TRACING_H

/* The name of the first thing that is missing, or NULL. No process is disturbed. */
const char *tracing_lacks(void);

#endif
