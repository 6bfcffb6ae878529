/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Symbols as the programmer would write them. */
#ifndef FLAMEGRIND_MODEL_DEMANGLE_H
#define FLAMEGRIND_MODEL_DEMANGLE_H

/* The whole C++ or Rust name, with no hash or symbol version; any other symbol as it is. The caller
 * frees the result. */
char *demangle(const char *symbol);

/* GNAT's `grid__smooth` as `grid.smooth`. The caller frees the result. */
char *demangle_ada(const char *name);

#endif
