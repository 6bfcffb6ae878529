/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Which object and function each address of the program belongs to. While an object stays loaded,
 * an address never changes function: generated code relies on that. */
#ifndef FLAMEGRIND_LOCATE_H
#define FLAMEGRIND_LOCATE_H

#include "image/object.h"
#include "track/code.h"

/* How control gets to an address. It matters only in code that no table gives bounds for. */
typedef enum Approach { APPROACH_CALL, APPROACH_JUMP, APPROACH_FALL } Approach;

/* `from` is the function that control comes from, or NULL. */
__attribute__((returns_nonnull)) Function *function_at(Address address, Function *from,
                                                       Approach approach);
/* As control runs on within a block: `function`, unless another is known to begin at `address`. */
Function *function_after(Function *function, Address address);

/* Whether `address` goes on with `function`. Unlike function_at, it settles nothing about another
 * function's code, which may never run. */
bool function_goes_on(Function *function, Address address);

static inline Address function_start(const Function *function) {
    return function->address + function->object->bias;
}

/* The program's next few bytes, as far as they can be read. */
Cursor code_at(Address address);

/* Valid until the next call. */
const char *function_symbol(const Function *function);

/* Says that these bytes of a function will need source lines. */
void function_will_run(const Function *function, int64_t offset, int64_t end);
/* NULL if there is none. The row is valid until more code has run. */
const LineRow *function_line(const Function *function, int64_t offset);

/* The program unmapped or replaced this memory. Returns whether some address may now belong to
 * another function. */
bool objects_unmap(Address start, size_t size, bool by_file);

/* Told of each function as it is discovered. */
extern void (*function_observer)(Function *function);

/* The name that the program's runtime now gives the generated code at an address, and where that
 * code starts; or NULL. Names are permanent. */
extern const char *(*generated_namer)(Address address, uint64_t *start);

/* Supplied by the host: the file mapped at an address, if any. */
bool host_mapping(Address address, Mapping *mapping);

#endif
