/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Rust's `#[derive]` writes functions that DWARF does not mark. The source shows them. */
#ifndef FLAMEGRIND_SYMBOLISE_DERIVED_H
#define FLAMEGRIND_SYMBOLISE_DERIVED_H

#include "symbolise/source_files.h"

/* Marks as generated each function from `first` on that is defined by a derive attribute. */
void mark_derived_functions(Profile *profile, Id first, const SourceSearch *search);

#endif
