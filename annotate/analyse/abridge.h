/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Shorter spellings of one C, C++, Rust or Go name. The caller frees each result. */
#ifndef FLAMEGRIND_ANALYSE_ABRIDGE_H
#define FLAMEGRIND_ANALYSE_ABRIDGE_H

#include <stdbool.h>
#include <stddef.h>

/* No parameters, template arguments, return type or clone suffix: `std::vector::push_back`. Rust's
 * `<Type as Trait>::method` becomes `Type::method`. */
char *bare_name(const char *name);

/* The bare name with its parameters' bare types: `price(map const&, int)`. */
char *name_with_parameters(const char *name);

/* No parameters, and the first argument of each template, bare: `std::vector<int>::push_back`. */
char *name_with_arguments(const char *name);

/* No parameters, and all the template arguments, to a depth of `levels`:
 * `drop_in_place<HashMap<String, Vec>>` for 2. With `qualified` they keep their namespaces. */
char *name_with_types(const char *name, int levels, bool qualified);

/* The name that programs call one of the C library's variants by: `memcmp` for
 * `__memcmp_avx2_movbe`. Any other name is copied. */
char *public_name(const char *name);

/* The length of a name without `.constprop.0`, ` [clone .isra.0]`, `.llvm.123` and their like. */
size_t name_length_without_clone(const char *name);

#endif
