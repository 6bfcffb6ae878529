/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "launch/spool.h"

#include "tool/spool_format.h"
#include "util/map.h"
#include "util/output.h"
#include "util/text.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* Python's os.fork() and os.exec() take some hundred thousand instructions. */
enum { COSTLIEST_PRELUDE = 5000000 };

static const char last_line[] = "#:end\n";

typedef struct {
    SpoolRecord record;
    const char *path, *text;
    Id file, next; /* the first and the next entry that go to the same file */
    bool is_replaced;
} Entry;

typedef ARRAY(Entry) Entries;

static Arena kept;

static void lock(int spool, short kind, int byte) {
    struct flock request = {.l_type = kind, .l_start = byte, .l_len = 1};
    TEMP_FAILURE_RETRY(fcntl(spool, F_SETLKW, &request));
}

int spool_open(Error *error) {
    const char *directory = getenv("TMPDIR");
    if (!directory || !*directory) directory = P_tmpdir;
    char *path = format_string("%s/.flamegrind-XXXXXX", directory);
    int made = mkstemp(path), spool = made < 0 ? -1 : fcntl(made, F_DUPFD, STDERR_FILENO + 1);
    if (spool < 0)
        refuse(error, "cannot make a file in %s: %s; set TMPDIR to a directory that you can write",
               directory, strerror(errno));
    if (made >= 0) {
        unlink(path);
        close(made);
    }
    if (spool >= 0) lock(spool, F_WRLCK, SPOOL_OPEN);
    free(path);
    return spool;
}

static Entries read_entries(const char *at, size_t size) {
    Entries entries = {0};
    for (const char *end = at + size; (size_t)(end - at) >= sizeof(SpoolRecord);) {
        Entry entry = {.path = at + sizeof(SpoolRecord), .next = NONE};
        memcpy(&entry.record, at, sizeof entry.record);
        size_t left = end - entry.path, path_size = entry.record.path_size;
        if (path_size > left || entry.record.size > left - path_size ||
            strnlen(entry.path, path_size) + 1 != path_size)
            break;
        entry.text = entry.path + path_size;
        at = entry.text + entry.record.size;
        array_push(&entries, entry);
    }
    return entries;
}

static const char *find_line(const Entry *entry, const char *start) {
    return memmem(entry->text, entry->record.size, start, strlen(start));
}

static bool is_slight_prelude(const Entry *entry) {
    const char *total =
        entry->record.kind == SPOOL_PRELUDE ? find_line(entry, "\nsummary: ") : NULL;
    return total && strtoull(total + strlen("\nsummary: "), NULL, 10) <= COSTLIEST_PRELUDE;
}

static uint64_t path_key(const Entry *entry) {
    return hash_bytes(entry->path, strlen(entry->path));
}

/* Where a long run uses a process id twice, the two share a file as well. */
static void assign_files(Entries *entries) {
    Map latest = {0}, last_in_file = {0};
    for (Id id = entries->count; id-- > 0;) {
        Entry *entry = &entries->at[id];
        entry->is_replaced = entry->record.kind == SPOOL_RUN_NAME ||
                             map_intern(&latest, path_key(entry) + entry->record.start, id) != id;
    }
    const Entry *first_prelude = NULL;
    for (Id id = 0; id < entries->count; id++) {
        Entry *entry = &entries->at[id];
        if (entry->is_replaced) continue;
        bool is_prelude = is_slight_prelude(entry);
        if (is_prelude && !first_prelude) first_prelude = entry;
        uint64_t key = path_key(is_prelude ? first_prelude : entry);
        Id last = map_find(&last_in_file, key);
        entry->file = last == NONE ? id : entries->at[last].file;
        if (last != NONE) entries->at[last].next = id;
        map_put(&last_in_file, key, id);
    }
    map_free_each(&latest, &last_in_file);
}

static void write_parts(FILE *out, const Entries *entries, Id first, Id noted, const char *note) {
    for (Id id = first; id != NONE; id = entries->at[id].next) {
        const Entry *entry = &entries->at[id];
        const char *start = id == first ? entry->text : find_line(entry, "#:flamegrind "),
                   *end = entry->text + entry->record.size - strlen(last_line);
        if (!start || start > end) continue;
        fwrite(start, 1, end - start, out);
        if (id == noted) fputs(note, out);
        fputs(last_line, out);
    }
}

static bool write_file(const Entries *entries, Id first, Id noted, const char *note) {
    const char *path = entries->at[first].path;
    struct stat status;
    Output output;
    Error error;
    /* As the tool would: through a link, and where only the file is writable. */
    bool is_link = lstat(path, &status) == 0 && S_ISLNK(status.st_mode);
    if (is_link || !output_begin(&output, path, &error))
        output = (Output){.file = fopen(path, "we"), .path = path};
    if (!output.file) {
        warning("%s: cannot write it: %s", path, strerror(errno));
        return false;
    }
    write_parts(output.file, entries, first, noted, note);
    if (output_finish(&output, &error)) return true;
    warning("%s", error.text);
    return false;
}

static Delivery deliver(Entries *entries, pid_t first_process, const char *note) {
    Delivery delivery = {0};
    Id noted = NONE;
    assign_files(entries);
    for (Id id = 0; id < entries->count; id++)
        if (entries->at[id].record.pid == (uint32_t)first_process) noted = id;
    /* SIGKILL leaves no profile to say so, and the children's would pass for the whole run. */
    bool was_killed = strstr(note, " signal 9 ");
    if (was_killed && noted == NONE)
        note = arena_format(&kept, "%s#:note first-process %d\n", note, first_process);
    for (Id id = 0; was_killed && noted == NONE && id < entries->count; id++)
        if (!entries->at[id].is_replaced) noted = id;
    for (Id id = 0; id < entries->count; id++) {
        const Entry *entry = &entries->at[id];
        const char *path = arena_format(&kept, "%s", entry->path);
        if (entry->record.kind == SPOOL_RUN_NAME) delivery.run_name = path;
        if (entry->is_replaced || entry->file != id) continue;
        if (write_file(entries, id, noted, note))
            array_push(&delivery.paths, path);
        else
            delivery.has_failed = true;
    }
    return delivery;
}

Delivery spool_deliver(int spool, pid_t first_process, const char *note) {
    Delivery delivery = {0};
    struct stat status;
    uint64_t used;
    lock(spool, F_WRLCK, SPOOL_TURN);
    if (pread(spool, &used, sizeof used, 0) == sizeof used && fstat(spool, &status) == 0 &&
        used <= status.st_size - sizeof used) {
        char *bytes = mmap(NULL, sizeof used + used, PROT_READ, MAP_PRIVATE, spool, 0);
        if (bytes == MAP_FAILED) fail("cannot read the run's profiles: %s", strerror(errno));
        Entries entries = read_entries(bytes + sizeof used, used);
        delivery = deliver(&entries, first_process, note);
        array_free(&entries);
        munmap(bytes, sizeof used + used);
    }
    /* A daemon keeps the file, but need not keep its contents. */
    if (ftruncate(spool, 0)) warning("cannot empty a temporary file: %s", strerror(errno));
    close(spool);
    return delivery;
}
