// SPDX-License-Identifier: GPL-2.0-or-later
// Sends the tool's monitor commands through vgdb.
//
// A run is wrecked if vgdb dies while it is waking the run with ptrace. So each conversation is
// held by a courier, a process in its own session, which finishes it even if we are killed.
// Couriers take turns by a lock.
#ifndef CONTROL_CHANNEL_H
#define CONTROL_CHANNEL_H

#include "control/runs.h"

typedef struct {
    char *error;   // the cause and the cure, or NULL
    Strings lines; // still escaped, without the closing `ok`
    char *text;
} Answer;

// Returns at once if the run ends or is stopped, and after two minutes at the latest.
Answer ask(const Run *run, const char *command);
void answer_free(Answer *answer);

// The same, but false, with nothing to free, where the answer is an error.
bool ask_for(const Run *run, const char *command, Answer *answer, Error *error);

// The text of the line `KEY TEXT`, unescaped; NULL where there is none. The caller frees it.
char *answer_field(const Answer *answer, const char *key);

bool answer_says_yes(const Answer *answer, const char *key);
uint64_t answer_number(const Answer *answer, const char *key);

// Undoes `\xHH`. The caller frees the result.
char *unescaped(const char *text, size_t length);

#endif
