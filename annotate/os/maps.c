// SPDX-License-Identifier: GPL-2.0-or-later
#include "os/maps.h"

#include "util/search.h"
#include "util/text.h"

static char *skip_field(char *text) {
    text += strspn(text, " ");
    return text + strcspn(text, " ");
}

// START-END PERMISSIONS OFFSET DEVICE INODE PATH
static Mapping parse_row(char *row) {
    static const char deleted[] = " (deleted)";
    Mapping mapping = {0};
    mapping.start = strtoull(row, &row, 16);
    if (strlen(row) < 2) return (Mapping){.path = ""};
    mapping.end = strtoull(row + 1, &row, 16);
    row = skip_field(row);
    mapping.executable = row[-2] == 'x';
    mapping.offset = strtoull(row, &row, 16);
    mapping.inode = strtoull(skip_field(row), &row, 10);
    mapping.path = row + strspn(row, " ");
    mapping.deleted = ends_with(row, deleted);
    if (mapping.deleted) row[strlen(row) - strlen(deleted)] = '\0';
    return mapping;
}

bool maps_read(Maps *maps, pid_t tid) {
    TaskFile file = task_file(tid, tid, "maps");
    task_file_read_all(&file, &maps->text);
    task_file_close(&file);
    maps->mappings.count = 0;
    for (char *row = maps->text.at, *end; (end = strchr(row, '\n')); row = end + 1) {
        *end = '\0';
        Mapping mapping = parse_row(row);
        // A process that maps memory while we read can make a row appear twice.
        if (!maps->mappings.count || mapping.start >= array_last(&maps->mappings).end)
            array_push(&maps->mappings, mapping);
    }
    return maps->mappings.count > 0;
}

void maps_free(Maps *maps) {
    array_free(&maps->mappings);
    array_free(&maps->text);
}

const Mapping *maps_find(const Maps *maps, uint64_t address) {
    size_t rank = array_rank(mapping, &maps->mappings, mapping->start <= address);
    return rank && address < maps->mappings.at[rank - 1].end ? &maps->mappings.at[rank - 1] : NULL;
}

const Mapping *maps_header(const Maps *maps, const Mapping *code) {
    if (!code->inode) return strcmp(code->path, "[vdso]") == 0 ? code : NULL;
    // In a small file that lld linked, the code has offset 0 too, so look before it first.
    for (const Mapping *before = code; before > maps->mappings.at;) {
        before--;
        if (before->inode != code->inode || before->end != before[1].start) break;
        if (before->offset == 0) return before;
    }
    if (code->offset == 0) return code;
    // Segments with a large alignment have holes between them.
    for (const Mapping *before = code; before > maps->mappings.at;) {
        before--;
        if (before->inode == code->inode && before->offset == 0) return before;
    }
    return NULL;
}
