/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Identical code folding, undone as far as the calls allow.
 *
 * Say `prices` and `weights` compile to the same bytes, and one copy is kept, as `prices`:
 *
 *     total = weights(w);       the stack moves to a twin of the code, which is `weights`
 *     total += prices(p);       it stays
 *     total += chosen(x);       it stays, and `prices` becomes ambiguous
 *
 * A call means the function that DWARF gives for its site, or the only one that its line names.
 * Where they differ the line holds, since a compiler that folds also redirects the sites. Callers
 * are settled first, so the calls in a twin are judged by the twin's own lines. */
#ifndef FLAMEGRIND_SYMBOLISE_FOLDING_H
#define FLAMEGRIND_SYMBOLISE_FOLDING_H

#include "symbolise/object_reader.h"

/* `readers` has one for each object. Only the code of those that are open is looked at, and it must
 * have been placed. */
void separate_folded_functions(Profile *profile, ObjectReader *readers);

#endif
