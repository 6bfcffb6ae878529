/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "symbolise/derived.h"

#include "util/text.h"

/* Notes each line from `#[derive(` to its `)`. */
static void find_derive_lines(const char *text, Id file, Map *lines) {
    bool inside = false;
    for (uint32_t number = 1; *text; number++) {
        const char *end = strchrnul(text, '\n');
        text += strspn(text, " \t");
        if (starts_with(text, "#[") && memmem(text, end - text, "derive(", strlen("derive(")))
            inside = true;
        if (inside) map_intern(lines, key_pair(file, number), 0);
        if (memchr(text, ')', end - text)) inside = false;
        text = *end ? end + 1 : end;
    }
}

void mark_derived_functions(Profile *profile, Id first, const SourceSearch *search) {
    bool *read = allocate(profile->files.count, sizeof *read);
    Map derive_lines = {0};
    for (Id id = first; id < profile->functions.count; id++) {
        Function *function = &profile->functions.at[id];
        Line line = profile->lines.at[function->line];
        const File *file = &profile->files.at[line.file];
        if (!read[line.file] && ends_with(file->path, ".rs") && !is_system_path(file->path)) {
            SourceFile source = source_file_read(file, search);
            if (source.text && !source.newer)
                find_derive_lines(source.text, line.file, &derive_lines);
            free(source.text);
        }
        read[line.file] = true;
        if (map_find(&derive_lines, key_pair(line.file, line.number)) != NONE &&
            strchr(function->name, '<'))
            function->generated = true;
    }
    map_free(&derive_lines);
    free(read);
}
