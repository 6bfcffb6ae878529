// SPDX-License-Identifier: GPL-2.0-or-later
// Names one process's generated code from its /tmp/perf-PID.map.
//
// An address takes the name that the map has for it when it is sampled, since a runtime may put
// other code there later. Some runtimes write late, or only as they exit. So an address with no
// name gets a provisional routine of its own, which is settled when the process is done with.
#ifndef SAMPLE_GENERATED_H
#define SAMPLE_GENERATED_H

#include "sample/code.h"

typedef struct Generated Generated;

Generated *generated_new(CodeTable *code, pid_t pid);

// The next generated_routine() looks for new lines in the map.
void generated_expire(Generated *generated);

Id generated_routine(Generated *generated, uint64_t address);

// Gives each provisional routine its `settled_as`.
void generated_free(Generated *generated);

#endif
