/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What flamegrind and the runners that Cargo starts tell each other: a temporary file of entries,
 * each a kind and a text. */
#ifndef FLAMEGRIND_CARGO_JOURNAL_H
#define FLAMEGRIND_CARGO_JOURNAL_H

#include "util/memory.h"

#include <stdio.h>

/* It names the file. */
#define JOURNAL_VARIABLE "FLAMEGRIND_CARGO_JOURNAL"

typedef enum {
    ENTRY_ARGUMENT = 'a',  /* of flamegrind's command line */
    ENTRY_VARIABLE = 'v',  /* that was set for Cargo, and that the program must not see */
    ENTRY_START = 's',     /* the directory in which the command was typed */
    ENTRY_DIRECTORY = 'd', /* for profiles that have no name */
    ENTRY_BINARY = 'b',    /* one has run, and its profiles belong under this name */
    ENTRY_PROFILE = 'p',   /* of the latest binary */
} EntryKind;

/* Each string starts with its kind. The file is NULL if it cannot be opened, and errno says why. */
typedef struct {
    FILE *file;
    Strings entries;
} Journal;

/* Waits until no runner has it open, and reads it. It is held until it is closed. */
Journal journal_open(const char *path);
/* The texts of one kind. Free the array. */
Strings journal_texts(const Journal *journal, EntryKind kind);
void journal_add(Journal *journal, EntryKind kind, const char *text);
/* False if something could not be written. The entries last until exit. */
bool journal_close(Journal *journal);

#endif
