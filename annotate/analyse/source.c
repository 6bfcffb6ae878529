/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "analyse/source.h"

#include "util/text.h"

enum { TAB_STOP = 4, LONGEST_LINE = 2000 };

typedef struct {
    SourceText text;
    bool sought, found;
} Entry;

struct Sources {
    const Profile *profile;
    const SourceSearch *search;
    Entry *entries;
    Arena arena;
};

Sources *sources_new(const Profile *profile, const SourceSearch *search) {
    Sources *sources = allocate(1, sizeof *sources);
    *sources = (Sources){.profile = profile,
                         .search = search,
                         .entries = allocate(profile->files.count, sizeof(Entry))};
    return sources;
}

void sources_free(Sources *sources) {
    for (Id file = 0; file < sources->profile->files.count; file++)
        array_free(&sources->entries[file].text.lines);
    free(sources->entries);
    arena_free(&sources->arena);
    free(sources);
}

static const char *tidy_line(Sources *sources, const char *from, const char *end) {
    char line[LONGEST_LINE + TAB_STOP + 4];
    size_t length = 0;
    for (int column = 0; from < end && length < LONGEST_LINE;) {
        const char *start = from;
        if (text_next(&from) == '\t') {
            do line[length++] = ' ';
            while (++column % TAB_STOP);
        } else {
            memcpy(line + length, start, from - start);
            length += from - start;
            column++;
        }
    }
    while (length && strchr(" \r\f", line[length - 1])) length--;
    return arena_copy(&sources->arena, line, length);
}

static void split_lines(Sources *sources, const char *text, Strings *lines) {
    if (starts_with(text, "\xef\xbb\xbf")) text += 3;
    while (*text) {
        const char *end = strchrnul(text, '\n');
        array_push(lines, tidy_line(sources, text, end));
        text = *end ? end + 1 : end;
    }
}

const SourceText *source_text(Sources *sources, Id file) {
    Entry *entry = &sources->entries[file];
    const File *known = &sources->profile->files.at[file];
    if (!entry->sought && file != UNKNOWN_FILE) {
        SourceFile disk =
            known->sealed_text ? (SourceFile){0} : source_file_read(known, sources->search);
        const char *text = known->sealed_text ? known->sealed_text : disk.text;
        if (text) split_lines(sources, text, &entry->text.lines);
        entry->text.newer = disk.newer;
        entry->found = text;
        entry->sought = true;
        free(disk.text);
    }
    return entry->found ? &entry->text : NULL;
}

const char *source_line(Sources *sources, Id line) {
    Line known = sources->profile->lines.at[line];
    const SourceText *text = source_text(sources, known.file);
    if (!text || !known.number || known.number > text->lines.count) return "";
    const char *found = text->lines.at[known.number - 1];
    return found + strspn(found, " ");
}
