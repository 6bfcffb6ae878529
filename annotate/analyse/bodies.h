/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The parts of a function's body that a compiler makes functions of their own: closures, lambdas,
 * async blocks, coroutine parts and OpenMP outlines. */
#ifndef FLAMEGRIND_ANALYSE_BODIES_H
#define FLAMEGRIND_ANALYSE_BODIES_H

#include "model/profile.h"

/* Whether `fits` accepts the name of a function that this one says it is written in: `serve` and
 * `serve::{closure#0}` for `serve::{closure#0}::{closure#1}`. Those need not have run. */
typedef bool NameTest(const char *typed, const char *name);
bool is_named_inside(const char *name, const char *typed, NameTest *fits);

/* With only line tables, an inlined `async fn` is called `{async_fn#0}`. Adds to `chosen` those
 * whose name in the sealed source fits, whatever its scopes. */
void choose_async_bodies(const Profile *profile, const char *typed, NameTest *fits, bool *chosen);

/* Adds to `chosen` the parts of the chosen functions whose names do not say all of where they are
 * written, such as Clang's `.omp_outlined.`. They are placed by their lines, or else their callers.
 */
void choose_unnamed_parts(const Profile *profile, bool *chosen);

/* The one function that starts this `.omp_outlined.` of Clang's, or NONE. */
Id outline_starter(const Profile *profile, Id outline);

#endif
