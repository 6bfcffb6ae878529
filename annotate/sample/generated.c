// SPDX-License-Identifier: GPL-2.0-or-later
#include "sample/generated.h"

#include "image/perf_map.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { READ_SIZE = 1 << 16 };

struct Generated {
    CodeTable *code;
    pid_t pid;
    long user;
    int64_t started;
    PerfMap *names;
    ino_t inode;
    off_t read_to;
    bool current;
    Ids provisional;
    Map provisional_by_address;
};

Generated *generated_new(CodeTable *code, pid_t pid) {
    Generated *generated = allocate(1, sizeof *generated);
    *generated = (Generated){code, pid, process_file_user(pid), process_start_time(pid),
                             .names = perf_map_new()};
    return generated;
}

void generated_expire(Generated *generated) {
    generated->current = false;
}

static void read_new_lines(Generated *generated, int file, const struct stat *status) {
    if (status->st_ino != generated->inode || status->st_size < generated->read_to)
        generated->read_to = 0;
    generated->inode = status->st_ino;
    char *bytes = allocate(READ_SIZE, 1);
    for (ssize_t got; (got = pread(file, bytes, READ_SIZE, generated->read_to)) > 0;) {
        size_t taken = perf_map_add(generated->names, bytes, got);
        if (!taken && got < READ_SIZE) break;             // the line is still being written
        generated->read_to += taken ? (off_t)taken : got; // no name is that long
    }
    free(bytes);
}

static void catch_up(Generated *generated) {
    char path[40];
    snprintf(path, sizeof path, "/tmp/perf-%d.map", generated->pid);
    generated->current = true;
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    if (file < 0) return;
    struct stat status;
    if (fstat(file, &status) == 0 && S_ISREG(status.st_mode) &&
        (status.st_ino != generated->inode || status.st_size != generated->read_to)) {
        long user = process_file_user(generated->pid); // a server may have changed it since
        if (user >= 0) generated->user = user;
        if (perf_map_is_trusted(status.st_uid, status.st_mtime, generated->user,
                                generated->started))
            read_new_lines(generated, file, &status);
    }
    close(file);
}

// NONE where the map has no name.
static Id named_routine(Generated *generated, uint64_t address) {
    if (!generated->current) catch_up(generated);
    uint64_t start;
    const char *name = perf_map_find(generated->names, address, &start);
    return name ? code_generated_routine(generated->code, start, name) : NONE;
}

Id generated_routine(Generated *generated, uint64_t address) {
    Id routine = named_routine(generated, address);
    if (routine == NONE) routine = map_find(&generated->provisional_by_address, address);
    if (routine != NONE) return routine;
    routine = code_provisional_routine(generated->code, address);
    array_push(&generated->provisional, routine);
    return map_intern(&generated->provisional_by_address, address, routine);
}

void generated_free(Generated *generated) {
    CodeTable *code = generated->code;
    generated_expire(generated);
    array_each(id, &generated->provisional) {
        uint64_t address = code->routines.at[*id].address;
        Id routine = named_routine(generated, address);
        if (routine == NONE) routine = code_routine(code, GENERATED_CODE, address);
        code->routines.at[*id].settled_as = routine;
    }
    array_free(&generated->provisional);
    map_free(&generated->provisional_by_address);
    perf_map_free(generated->names);
    free(generated);
}
