/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "analyse/advice.h"

#include "analyse/match.h"
#include "analyse/processes.h"
#include "analyse/repeats.h"
#include "analyse/spinning.h"
#include "analyse/waiting.h"
#include "model/demangle.h"
#include "util/path.h"
#include "util/text.h"

#define SAY(adviser, ...) add_sentence(&(adviser)->advice, __VA_ARGS__)

enum { MOST_OF_A_KIND = 3 };

typedef struct {
    const Selection *selection;
    Names *names;
    Cost *object_costs; /* self costs */
    Cost *code_costs;
    Sentences advice;
} Adviser;

/* The run */

static const char *program_name(const Profile *profile, const Note *note, char *name, size_t size) {
    const char *command = profile->parts.at[note->part].command;
    snprintf(name, size, "%.*s", (int)strcspn(command, " "), command);
    return base_name(name);
}

static bool has_own_code(const Selection *selection) {
    for (Id file = 0; file < selection->profile->files.count; file++)
        if (selection->own_files[file]) return true;
    return false;
}

/* A wrapper's last child is usually the program that it was started for. Returns whether the
 * profile is of a mere wrapper. */
static bool advise_on_children(Adviser *adviser) {
    const Profile *profile = adviser->selection->profile;
    const Note *last = NULL, *replaced = NULL;
    size_t count = 0;
    array_each(note, &profile->notes) {
        if (strcmp(note->kind, "exec-unfollowed") != 0) continue;
        if (profile->parts.at[note->part].pid == profile->parts.at[0].pid) replaced = note;
        last = note;
        count++;
    }
    if (replaced) last = replaced;
    if (!last) return false;
    char buffer[256], others[64] = "";
    const char *parent = program_name(profile, last, buffer, sizeof buffer);
    if (count > 1) snprintf(others, sizeof others, " and %zu more", count - 1);
    if (strcmp(parent, "cargo") == 0 || strcmp(parent, "rustup") == 0)
        SAY(adviser, "This is a profile of cargo, not of the program that it ran. For that, use "
                     "flamegrind cargo run, test or bench, with no wrapper between the two.");
    else if (has_own_code(adviser->selection))
        SAY(adviser,
            "%s ran %s%s, which this profile leaves out. To follow children, add "
            "--trace-children=yes.",
            parent, last->text, others);
    else
        SAY(adviser,
            "This is a profile of %s alone, not of %s%s, which it ran. Profile that program "
            "directly, or add --trace-children=yes.",
            parent, last->text, others);
    return !has_own_code(adviser->selection);
}

static bool was_killed(const Profile *profile, const Note *note) {
    Processes processes = find_processes(profile);
    bool killed = false;
    array_each(it, &processes) {
        killed |= it->pid == profile->parts.at[note->part].pid && it->ended == ENDED_SIGNAL;
    }
    array_free(&processes);
    return killed;
}

static void advise_on_note(Adviser *adviser, const Note *note) {
    if (strcmp(note->kind, "bad-instruction") == 0) {
        char *name = demangle(note->text), *bare = bare_name(name);
        SAY(adviser,
            "%s has an instruction that Valgrind cannot run, such as AVX-512 or SVE. Rebuild "
            "without -march=native (Rust: target-cpu=native), or use flamegrind --sample.",
            bare);
        free(name);
        free(bare);
    } else if (strcmp(note->kind, "budget") == 0) {
        SAY(adviser,
            "Contexts reached their budget of %s MiB. For whole stacks, raise "
            "--context-memory=MIB.",
            note->text);
    } else if (strcmp(note->kind, "unmatched-end") == 0) {
        SAY(adviser, "The region \"%s\" was ended without being begun; that end was ignored.",
            note->text);
    } else if (strcmp(note->kind, "left-open") == 0) {
        SAY(adviser, "The region \"%s\" %s.", note->text,
            was_killed(adviser->selection->profile, note)
                ? "was cut short by the signal"
                : "was left open; add its FLAMEGRIND_END");
    } else if (strcmp(note->kind, "marks-dropped") == 0) {
        SAY(adviser, "The timeline reached its budget and dropped some marks.");
    } else if (strcmp(note->kind, "children-unreaped") == 0) {
        SAY(adviser, "A parent ignores SIGCHLD, so the kernel kept no total for its children: "
                     "the CPU time of short-lived ones may be missing.");
    } else if (strcmp(note->kind, "unmatched-pattern") == 0) {
        char *nearest = nearest_names(adviser->selection, note->text);
        SAY(adviser, "No function matched the pattern \"%s\"%s%s.", note->text,
            *nearest ? "; the nearest are " : "", nearest);
        free(nearest);
    }
}

static void advise_on_notes(Adviser *adviser) {
    Map seen = {0}, per_kind = {0}, texts = {0};
    array_each(note, &adviser->selection->profile->notes) {
        Id kind = map_intern(&texts, (uintptr_t)note->kind, texts.count),
           text = map_intern(&texts, (uintptr_t)note->text, texts.count);
        Id fresh = seen.count, said = map_intern(&per_kind, kind, 0);
        if (map_intern(&seen, key_pair(kind, text), fresh) != fresh || said == MOST_OF_A_KIND)
            continue;
        map_put(&per_kind, kind, said + 1);
        advise_on_note(adviser, note);
    }
    map_free(&seen);
    map_free(&per_kind);
    map_free(&texts);
}

/* The build */

typedef struct {
    const char *library, *prefix, *name, *flag;
} Sanitizer;

/* Its runtime is a library, or is linked in. Each links the ones below it too. */
static const Sanitizer *find_sanitizer(const Profile *profile) {
    static const Sanitizer sanitizers[] = {{"libasan.", "__asan", "AddressSanitizer", "address"},
                                           {"libtsan.", "__tsan", "ThreadSanitizer", "thread"},
                                           {"libmsan.", "__msan", "MemorySanitizer", "memory"},
                                           {"liblsan.", "__lsan", "LeakSanitizer", "leak"}};
    for (const Sanitizer *one = sanitizers; one < sanitizers + COUNT_OF(sanitizers); one++) {
        array_each(object, &profile->objects) {
            if (starts_with(base_name(object->path), one->library)) return one;
        }
        array_each(function, &profile->functions) {
            if (starts_with(function->name, one->prefix)) return one;
        }
    }
    return NULL;
}

/* Returns whether the program never got past its sanitizer's start. */
static bool advise_on_sanitizer(Adviser *adviser) {
    const Profile *profile = adviser->selection->profile;
    const Sanitizer *sanitizer = find_sanitizer(profile);
    if (!sanitizer) return false;
    bool started = profile->sampled;
    array_each(function, &profile->functions) started |= strcmp(function->name, "main") == 0;
    SAY(adviser, "This is a build with %s, %s. Rebuild without -fsanitize=%s (Rust: -Zsanitizer).",
        sanitizer->name,
        started ? "whose checks distort the costs"
                : "which cannot run under Valgrind, so only its start-up was profiled",
        sanitizer->flag);
    return !started;
}

/* Whether any of the object's lines is outside the toolchain, whose own parts bring theirs. */
static bool has_project_lines(const Selection *selection, Id object) {
    const Profile *profile = selection->profile;
    array_each(
        frame,
        &profile->frames) if (profile->functions.at[frame->function].object == object &&
                              profile->lines.at[frame->line].file != UNKNOWN_FILE &&
                              (line_is_mine(selection, frame->line) ||
                               !is_system_path(line_file(profile, frame->line)->path))) return true;
    return false;
}

/* The file of the object's `main`, or NULL. That has lines only if the program was built with -g.
 */
static const char *main_file(const Profile *profile, Id object) {
    array_each(frame, &profile->frames) {
        const Function *function = &profile->functions.at[frame->function];
        if (function->object == object && profile->lines.at[frame->line].file != UNKNOWN_FILE &&
            strcmp(function->name, "main") == 0)
            return line_file(profile, frame->line)->path;
    }
    return NULL;
}

static void advise_on_debug_information(Adviser *adviser, Id id) {
    const Object *object = &adviser->selection->profile->objects.at[id];
    const char *name = base_name(object->path),
               *source = main_file(adviser->selection->profile, id);
    if (object->debug == DEBUG_FILE_CHANGED || object->debug == DEBUG_FILE_MISSING) {
        SAY(adviser,
            "%s %s since the run, so its inlined frames are unknown. Profile it again, or name a "
            "copy of that build with --debug-dir=DIR.",
            object->path, object->debug == DEBUG_FILE_CHANGED ? "has been rebuilt" : "has gone");
    } else if (object->debug == DEBUG_NO_SPLIT) {
        SAY(adviser,
            "The .dwo files of %s were not found, so inlined frames are missing. Keep them where "
            "the build left them, put %s.dwp beside the program, or build without split DWARF.",
            name, name);
    } else if (has_project_lines(adviser->selection, id)) {
        return;
    } else if (source && object->language != LANGUAGE_RUST) {
        char *directory = path_directory(source);
        SAY(adviser,
            "The source of %s is where libraries are kept, so none of it counts as yours. To "
            "count it, add --mine='%s/*'.",
            name, directory);
        free(directory);
    } else if (object->language == LANGUAGE_RUST) {
        SAY(adviser,
            "%s has no debug information, so its lines are unknown. Run it with flamegrind cargo "
            "run --release, or put debug = true under [profile.release] in Cargo.toml (for rustc, "
            "add -g). Remove any strip from there and from RUSTFLAGS.",
            name);
    } else {
        SAY(adviser,
            "%s has no debug information, so its lines are unknown. Compile it with -g, keep -O2, "
            "and do not strip it "
            "(CMake: -DCMAKE_BUILD_TYPE=RelWithDebInfo).",
            name);
    }
}

/* Rust's runtime reaches `main` through a call_once that any optimisation removes. That shows even
 * where a program has too few variables to judge by. */
static bool has_rust_main_shim(const Profile *profile, Id object) {
    static const char *const names[] = {"::call_once", "__rust_begin_short_backtrace",
                                        "rt::lang_start"};
    if (profile->objects.at[object].language != LANGUAGE_RUST) return false;
    for (Id first = 0; first < profile->stacks.count; first++) {
        size_t matched = 0;
        for (Id id = first; id != NONE && matched < COUNT_OF(names);
             id = profile->stacks.at[id].parent) {
            const Code *code = &profile->codes.at[profile->stacks.at[id].code];
            if (code->object != object ||
                !strstr(profile->functions.at[code->function].name, names[matched]))
                break;
            matched++;
        }
        if (matched == COUNT_OF(names)) return true;
    }
    return false;
}

static void advise_on_optimisation(Adviser *adviser, Id id) {
    const Profile *profile = adviser->selection->profile;
    const char *name = base_name(profile->objects.at[id].path);
    Cost unoptimised = 0, own = 0;
    for (Id i = 0; i < profile->codes.count; i++) {
        const Code *code = &profile->codes.at[i];
        if (code->object != id || !adviser->selection->mine[code->function]) continue;
        own += adviser->code_costs[i];
        if (code->unoptimised) unoptimised += adviser->code_costs[i];
    }
    if (unoptimised <= own / 2 && !has_rust_main_shim(profile, id)) return;
    if (profile->objects.at[id].language == LANGUAGE_RUST)
        SAY(adviser,
            "%s is an unoptimised build, whose costs mislead. With Cargo, add --release, as in "
            "flamegrind cargo run --release (for rustc, -O -g).",
            name);
    else
        SAY(adviser,
            "%s is an unoptimised build, whose costs mislead. Compile it with -O2 -g (CMake: "
            "-DCMAKE_BUILD_TYPE=RelWithDebInfo).",
            name);
}

/* Beside a program with lines, another that costs little is a launcher or a helper. */
static bool is_bystander(const Adviser *adviser, Id id) {
    const Profile *profile = adviser->selection->profile;
    const char *name = base_name(profile->objects.at[id].path);
    if (strcmp(name, "rustup") == 0 || strcmp(name, "cargo") == 0 || strcmp(name, "rustc") == 0)
        return !has_project_lines(adviser->selection, id);
    if (!profile->objects.at[id].executable ||
        adviser->object_costs[id] > adviser->selection->total / 20)
        return false;
    for (Id other = 0; other < profile->objects.count; other++)
        if (profile->objects.at[other].executable &&
            adviser->object_costs[other] > adviser->object_costs[id] &&
            has_project_lines(adviser->selection, other))
            return true;
    return false;
}

/* A wrapper's own lack of lines is no news, unless it may be the user's program after all. */
static void advise_on_objects(Adviser *adviser, bool is_wrapper) {
    const Profile *profile = adviser->selection->profile;
    Cost total = adviser->selection->total;
    for (Id id = 0, advised = 0; id < profile->objects.count && advised < MOST_OF_A_KIND; id++) {
        const Object *object = &profile->objects.at[id];
        Cost cost = adviser->object_costs[id];
        size_t before = adviser->advice.count;
        bool unreadable =
            object->debug == DEBUG_FILE_CHANGED || object->debug == DEBUG_FILE_MISSING;
        if (!cost || *object->path != '/') continue;
        if (is_wrapper && (is_system_path(object->path) || strstr(object->path, "cargo/bin/")))
            continue;
        if (is_system_path(object->path)) {
            if (object->debug == DEBUG_ABSENT && cost > total / 2 &&
                !has_own_code(adviser->selection) && object->executable)
                SAY(adviser,
                    "%s has no debug information, so its lines are unknown. Install its -dbgsym "
                    "package, or build it with -g.",
                    base_name(object->path));
        } else if (unreadable ||
                   ((object->executable || cost > total / 20) && !is_bystander(adviser, id))) {
            advise_on_debug_information(adviser, id);
            advise_on_optimisation(adviser, id);
        }
        advised += adviser->advice.count > before;
    }
}

static void advise_on_sources(Adviser *adviser, Sources *sources) {
    const Profile *profile = adviser->selection->profile;
    Id newer = NONE, missing = NONE;
    size_t newer_count = 0, found_count = 0;
    for (Id id = 0; id < profile->files.count; id++) {
        if (!adviser->selection->own_files[id]) continue;
        const SourceText *text = source_text(sources, id);
        if (!text && missing == NONE) missing = id;
        if (text && text->newer && !newer_count++) newer = id;
        found_count += text != NULL;
    }
    if (newer_count)
        SAY(adviser,
            "%s%s newer than the binary, so the text shown may not be what ran. Rebuild and "
            "profile again.",
            short_path(adviser->names, newer), newer_count > 1 ? " and other sources are" : " is");
    if (missing != NONE && !found_count)
        SAY(adviser,
            "Your sources, such as %s, are not there. Point to them with --source-dir=DIR or "
            "--path-map=OLD=NEW.",
            profile->files.at[missing].path);
}

/* An optimiser copies a coroutine's loop tests to where it resumes, and the cycles that remain are
 * not the loops that were written. */
static void advise_on_coroutines(Adviser *adviser) {
    enum { LEAST_PART = 50 };
    const Profile *profile = adviser->selection->profile;
    if (profile->sampled || profile->estimated) return;
    Id costliest = NONE;
    Cost most = adviser->selection->total / LEAST_PART;
    for (Id id = 0; id < profile->codes.count; id++) {
        const Code *code = &profile->codes.at[id];
        const char *name = profile->functions.at[code->function].name;
        if (code->unoptimised || adviser->code_costs[id] <= most ||
            !(strstr(name, "[clone .actor]") || strstr(name, "[clone .resume]")))
            continue;
        most = adviser->code_costs[id];
        costliest = code->function;
    }
    if (costliest != NONE)
        SAY(adviser,
            "Loops that suspend in an optimised coroutine, such as %s, may be miscounted, merged "
            "or missing. The costs of lines and functions are exact.",
            brief_name(adviser->names, costliest));
}

Sentences find_advice(const Selection *selection, Names *names, Sources *sources) {
    const Profile *profile = selection->profile;
    Adviser adviser = {.selection = selection,
                       .names = names,
                       .object_costs = allocate(profile->objects.count, sizeof(Cost)),
                       .code_costs = allocate(profile->codes.count, sizeof(Cost))};
    for (Id id = 0; id < profile->stacks.count; id++)
        adviser.code_costs[profile->stacks.at[id].code] += selection->self[id];
    for (Id id = 0; id < profile->codes.count; id++)
        if (profile->codes.at[id].object != NONE)
            adviser.object_costs[profile->codes.at[id].object] += adviser.code_costs[id];
    advise_on_processes(profile, &adviser.advice);
    bool is_wrapper = advise_on_children(&adviser);
    advise_on_notes(&adviser);
    if (!advise_on_sanitizer(&adviser)) advise_on_objects(&adviser, is_wrapper);
    advise_on_spinning(selection, names, &adviser.advice);
    advise_on_repeats(selection, names, &adviser.advice);
    advise_on_coroutines(&adviser);
    if (!is_wrapper) advise_on_waiting(selection, names, &adviser.advice);
    advise_on_sources(&adviser, sources);
    free(adviser.object_costs);
    free(adviser.code_costs);
    return adviser.advice;
}
