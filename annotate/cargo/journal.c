/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cargo/journal.h"

#include <sys/file.h>

Journal journal_open(const char *path) {
    Journal journal = {.file = fopen(path, "r+e")};
    if (!journal.file) return journal;
    flock(fileno(journal.file), LOCK_EX);
    char *entry = NULL;
    for (size_t size = 0; getdelim(&entry, &size, '\0', journal.file) > 0; entry = NULL)
        array_push(&journal.entries, entry);
    free(entry);
    return journal;
}

Strings journal_texts(const Journal *journal, EntryKind kind) {
    Strings texts = {0};
    array_each(entry, &journal->entries) if (**entry == (char)kind) array_push(&texts, *entry + 1);
    return texts;
}

void journal_add(Journal *journal, EntryKind kind, const char *text) {
    fprintf(journal->file, "%c%s%c", kind, text, '\0');
}

bool journal_close(Journal *journal) {
    return fclose(journal->file) == 0;
}
