/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "tool/naming.h"

#include "base/text.h"
#include "core/text.h"
#include "tool/destination.h"
#include "tool/options.h"
#include "tool/run.h"
#include "tool/store.h"

/* Patterns */

typedef struct Expansion {
    char *path; /* NULL if the pattern is bad, or names a variable that is not set */
    bool has_pid, has_sequence;
} Expansion;

static void append(char **text, const char *more) {
    char *longer = format_text("%s%s", *text, more);
    VG_(free)(*text);
    *text = longer;
}

/* Steps over one character or `%` sequence. NULL if it has no value. */
static const char *next_piece(const char **pattern, Expansion *expansion) {
    static char piece[LONGEST_NUMBER];
    const char *at = (*pattern)++;
    VG_(sprintf)(piece, "%c", *at);
    if (*at != '%' || !at[1]) return *at == '%' ? NULL : piece;
    const char *brace = VG_(strchr)(at, '}');
    if (text_starts(at, "%q{") && brace) {
        char *variable = format_text("%s", at + 3);
        variable[brace - at - 3] = '\0';
        const char *value = VG_(getenv)(variable);
        VG_(free)(variable);
        *pattern = brace + 1;
        return value;
    }
    (*pattern)++;
    expansion->has_pid |= at[1] == 'p';
    expansion->has_sequence |= at[1] == 'n';
    if (at[1] == 'p') VG_(sprintf)(piece, "%d", VG_(getpid)());
    return at[1] == 'n' ? "1" : at[1] == 'p' || at[1] == '%' ? piece : NULL;
}

/* The core's own expansion ends the process if a variable has gone, and takes a relative name from
 * where this program started, which an exec may have changed. */
static Expansion expand(void) {
    Expansion expansion = {0};
    char *name = format_text("%s", "");
    const char *piece = "", *directory = this_run.directory;
    for (const char *rest = options.out_file; *rest && (piece = next_piece(&rest, &expansion));)
        append(&name, piece);
    if (piece && *name == '/')
        expansion.path = format_text("%s", name);
    else if (piece && directory)
        expansion.path = format_text("%s%s%s", directory, directory[1] ? "/" : "", name);
    VG_(free)(name);
    return expansion;
}

static bool is_taken(const char *path) {
    char *first_thread = format_text("%s-01", path);
    bool taken = destination_exists(path) || destination_exists(first_thread);
    VG_(free)(first_thread);
    return taken;
}

/* The names of this process's earlier programs may still be in the spool, so they are counted. */
static char *first_free_name(char *stem) {
    if (!this_run.stem || !text_equal(this_run.stem, stem)) this_run.serial = 0;
    this_run.stem = text_intern(stem);
    VG_(free)(stem);
    for (;;) {
        char *path = ++this_run.serial == 1
                         ? format_text("%s", this_run.stem)
                         : format_text("%s.run%d", this_run.stem, this_run.serial);
        if (!is_taken(path)) return path;
        VG_(free)(path);
    }
}

char *name_later_program(void) {
    Expansion name = expand();
    if (!name.path) name = (Expansion){.path = format_text("%s", this_run.name)};
    if (is_special_file(name.path)) return name.path;
    if (name.has_pid) return first_free_name(name.path);
    if (options.poses_as_callgrind && run_ends_here() && !this_run.serial) return name.path;
    char *stem = format_text("%s.%d", name.path, VG_(getpid)());
    VG_(free)(name.path);
    return first_free_name(stem);
}

/* What a fixed name replaces */

/* Enough of a regular file to hold a profile's first notes, until the next call; or "". */
static const char *start_of(const char *path) {
    enum { SIZE = 1 << 21 }; /* they follow the command line */
    static char *text;
    if (!text) text = host_allocate(SIZE);
    Int fd = is_special_file(path) ? -1 : VG_(fd_open)(path, VKI_O_RDONLY, 0);
    Int length = fd < 0 ? 0 : VG_(read)(fd, text, VKI_PAGE_SIZE);
    text[length > 0 ? length : 0] = '\0';
    if (text_starts(text, "# callgrind format") && !text_find(text, "\n#:f ")) {
        Int more = VG_(read)(fd, text + length, SIZE - 1 - length);
        text[length + (more > 0 ? more : 0)] = '\0';
    }
    if (fd >= 0) VG_(close)(fd);
    return text;
}

static bool is_program(const char *path) {
    struct vg_stat own, other;
    const char *start = start_of(path);
    return text_starts(start, "\177ELF") || text_starts(start, "#!") ||
           (!sr_isError(VG_(stat)(path, &own)) &&
            !sr_isError(VG_(stat)(VG_(args_the_exename), &other)) && own.dev == other.dev &&
            own.ino == other.ino);
}

static bool has_note(const char *profile, const char *kind, const char *text) {
    char *line = format_text("\n#:note %s %s\n", kind, printable(text));
    bool found = text_find(profile, line);
    VG_(free)(line);
    return found;
}

/* A profile says which name it was written under, so a user's copy is never taken for one. */
static void remove_if_left_over(const char *path, const char *name, const char *entry) {
    if (!text_starts(entry, name)) return;
    const char *suffix = entry + text_length(name);
    if (suffix[VG_(strspn)(suffix, ".-0123456789run")]) return;
    if (!*suffix && (!options.separates_threads || options.combines_dumps)) return;
    char *other = format_text("%s%s", path, suffix);
    const char *start = start_of(other);
    if (has_note(start, "run-name", name) && has_note(start, "file", entry)) VG_(unlink)(other);
    VG_(free)(other);
}

/* A run that SIGKILL ends writes nothing, and the earlier profile would pass for its own. A link,
 * or a file whose directory is not writable, is emptied instead. */
static void remove_earlier_profile(const char *path) {
    char target;
    if (!text_starts(start_of(path), "# callgrind format")) return;
    if (VG_(readlink)(path, &target, 1) <= 0 && VG_(unlink)(path) == 0) return;
    Int fd = VG_(fd_open)(path, VKI_O_WRONLY | VKI_O_TRUNC, 0);
    if (fd >= 0) VG_(close)(fd);
}

static void remove_earlier_run(const char *path) {
    remove_earlier_profile(path);
    const char *name = VG_(strrchr)(path, '/') + 1;
    Int fd = VG_(fd_open)(VG_(dirname)(path), VKI_O_RDONLY, 0);
    if (fd < 0) return;
    struct vki_dirent64 entries[16];
    for (Int size; (size = VG_(getdents64)(fd, entries, sizeof entries)) > 0;) {
        for (Int at = 0; at < size;) {
            const struct vki_dirent64 *entry = (const void *)((char *)entries + at);
            remove_if_left_over(path, name, entry->d_name);
            at += entry->d_reclen;
        }
    }
    VG_(close)(fd);
}

char *name_first_program(void) {
    /* The core says what is wrong with a pattern, and ends the run. */
    VG_(free)(VG_(expand_file_name)(options.out_file_option, options.out_file));
    Expansion name = expand();
    bool is_special = is_special_file(name.path);
    bool is_fixed = !name.has_pid && !name.has_sequence;
    char *path = is_fixed || is_special ? name.path : first_free_name(name.path);
    int error = store_check(path);
    if (error) {
        destination_complain(path, error);
        VG_(exit)(EXIT_CANNOT_WRITE);
    }
    if (is_fixed && is_program(path)) {
        VG_(fmsg)
        ("the profile would overwrite the program %s. Choose another name with %s=FILE.\n", path,
         options.out_file_option);
        VG_(exit)(EXIT_CANNOT_WRITE);
    }
    if (is_fixed && !is_special) remove_earlier_run(path);
    this_run.name = text_intern(path);
    destination_announce(path);
    return path;
}
