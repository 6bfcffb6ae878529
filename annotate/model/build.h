/* SPDX-License-Identifier: GPL-2.0-or-later */
/* How readers and the symboliser fill the model. Each add_ function copies its strings, and gives
 * the id of an equal entry where the table has one. */
#ifndef FLAMEGRIND_MODEL_BUILD_H
#define FLAMEGRIND_MODEL_BUILD_H

#include "model/profile.h"

/* The profile's own copy; equal strings share one. */
const char *add_string(Profile *profile, const char *text);

/* Resolves `.` and `..` in the path without looking at the disk. */
Id add_file(Profile *profile, const char *path);
Id add_line(Profile *profile, Id file, uint32_t number);
Id add_function(Profile *profile, Function function);
void add_alias(Profile *profile, Id function, const char *name);
Id add_frame(Profile *profile, Id function, Id line, Id inlined_into);
Id add_object(Profile *profile, Object object);
Id add_event(Profile *profile, const char *name, const char *unit);

/* Always a new entry, with no function or places yet. */
Id add_code(Profile *profile, const char *symbol, Id object, uint64_t address, FunctionKind kind);
void set_code_function(Profile *profile, Id code, Id function);

/* Another entry for the same machine code, as the function that was folded into it. It has no
 * places yet. Stacks may then be moved to it; see symbolise/twins.h. */
Id add_twin(Profile *profile, Id code, Id function);

/* Code for a frame that is no function: a thread, a region or a gap. */
Id add_pseudo_code(Profile *profile, const char *name, FunctionKind kind);

/* `offset` is NO_OFFSET or fits 32 bits. The symboliser gives these their frames. */
Id add_site(Profile *profile, Id code, int64_t offset);
Id add_point(Profile *profile, Id code, int64_t offset);

/* `process` tells a process from others that had its pid, as before an exec. */
Id add_thread(Profile *profile, const char *process, Thread thread);
Id add_region(Profile *profile, Region region);

/* Leaves the event's total to the caller. Quickest in stack order. */
void add_tally(Event *event, Id stack, Tally tally);

/* Call once, after the last stack and tally. */
void finish_tallies(Profile *profile);

#endif
