/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "symbolise/folded_set.h"

#include "model/build.h"
#include "model/demangle.h"
#include "symbolise/entries.h"
#include "util/text.h"

/* Small functions, such as empty destructors, are folded by the hundred. */
enum { MOST_ALIASES = 32 };

/* `push` for `a::Stack<T>::push(int)`; empty for a closure. The caller frees it. */
static char *called_word(const char *name) {
    const char *word = "";
    for (int depth = 0; *name && !starts_with(word, "operator");) {
        if (!depth && strchr("(. ", *name) && !starts_with(name, "(anonymous")) break;
        size_t length = word_length(name);
        if (!depth && (length || *name == '{')) word = name;
        depth +=
            (strchr("<([{", *name) != NULL) - (strchr(">)]}", *name) && !starts_with(name, "->"));
        name += starts_with(name, "->") ? 2 : length ? length : 1;
    }
    return format_string("%.*s", (int)word_length(word), word);
}

static Member member_for(const char *symbol) {
    char *name = demangle(symbol);
    return (Member){.name = name, .word = called_word(name), .symbol = symbol, .code = NONE};
}

static bool is_mangled(const char *symbol) {
    return starts_with(symbol, "_Z") || starts_with(symbol, "_R");
}

static bool is_yours(const Profile *profile, Line line) {
    return !is_system_path(profile->files.at[line.file].path);
}

/* C's functions often have second names, which have no definition of their own. */
static bool has_own_definition(Profile *profile, ObjectReader *reader, const Code *code,
                               const char *symbol) {
    if (is_mangled(symbol)) return true;
    if (!reader->info) return *symbol != '_' && *code->symbol != '_';
    Dwarf_Die entry;
    SourceLine start = debug_info_line(reader->info, NULL, code->address);
    if (!start.path || is_system_path(start.path)) return false;
    const Outline *outline = outline_of(&reader->outlines, add_file(profile, start.path));
    return outline_function_named(outline, symbol) ||
           debug_info_folded(reader->info, symbol, code->address, &entry);
}

/* Where DWARF gives no symbol, as with line tables only, the source gives the name. */
static const char *kept_symbol(Profile *profile, ObjectReader *reader, const Code *code,
                               const Symbol *symbols, size_t count) {
    Dwarf_Die entry;
    bool described = debug_info_function(reader->info, code->address, &entry);
    for (size_t i = 0; described && i < count; i++)
        if (entry_has_symbol(&entry, symbols[i].name)) return symbols[i].name;
    SourceLine start = debug_info_line(reader->info, described ? &entry : NULL, code->address);
    if (!start.path) return NULL;
    const Outline *outline = outline_of(&reader->outlines, add_file(profile, start.path));
    for (size_t i = 0; i < count; i++) {
        Member member = member_for(symbols[i].name);
        bool fits = outline_find(outline, start.number, ITEM_FUNCTION, member.word);
        free_each(member.name, member.word);
        if (fits) return symbols[i].name;
    }
    return NULL;
}

void name_after_kept_function(Profile *profile, ObjectReader *reader, Id id) {
    Code *code = &profile->codes.at[id];
    const Symbol *symbols;
    size_t count = symbols_at(&reader->symbols, code->address, &symbols);
    const char *kept =
        count > 1 && reader->info ? kept_symbol(profile, reader, code, symbols, count) : NULL;
    if (kept && strcmp(kept, code->symbol) != 0 &&
        has_own_definition(profile, reader, code, code->symbol))
        code->symbol = add_string(profile, kept);
}

/* Clones and versions of a function are that function. */
static bool has_member(const FoldedSet *set, const char *name) {
    size_t length =
        strstr(name, " [clone") ? (size_t)(strstr(name, " [clone") - name) : strcspn(name, ".");
    array_each(member, &set->members) {
        if (strncmp(member->name, name, length) == 0 && strchr(" .", member->name[length]))
            return true;
    }
    return false;
}

FoldedSet folded_set_new(Profile *profile, ObjectReader *reader, Id id) {
    FoldedSet set = {.profile = profile, .reader = reader};
    const Code *code = &profile->codes.at[id];
    array_push(&set.members, member_for(code->symbol));
    set.members.at->code = id;
    const Symbol *symbols;
    size_t count = symbols_at(&reader->symbols, code->address, &symbols);
    for (size_t i = 0; count > 1 && i < count; i++) {
        Member member = member_for(symbols[i].name);
        if (!has_member(&set, member.name) &&
            has_own_definition(profile, reader, code, member.symbol))
            array_push(&set.members, member);
        else
            free_each(member.name, member.word);
    }
    if (set.members.count > 1) settle_on_symbol(profile, id);
    return set;
}

void folded_set_free(FoldedSet *set) {
    array_each(member, &set->members) free_each(member->name, member->word);
    array_free(&set->members);
}

/* Definitions in the source */

typedef struct {
    Id file;
    const Item *item; /* NULL where it is not found */
} Definition;

static const Function *kept_function(const FoldedSet *set) {
    return &set->profile->functions.at[set->profile->codes.at[set->members.at->code].function];
}

static Definition definition_at(const FoldedSet *set, Id line, const char *word) {
    Line start = set->profile->lines.at[line];
    const Outline *outline = outline_of(&set->reader->outlines, start.file);
    return (Definition){start.file, outline_find(outline, start.number, ITEM_FUNCTION, word)};
}

static Definition kept_definition(const FoldedSet *set) {
    return definition_at(set, kept_function(set)->line, set->members.at->word);
}

static Definition definition_named(const FoldedSet *set, const char *word, Line call) {
    Id files[] = {call.file, set->profile->lines.at[kept_function(set)->line].file};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        const Item *item =
            outline_function_named(outline_of(&set->reader->outlines, files[i]), word);
        if (item) return (Definition){files[i], item};
    }
    return (Definition){0};
}

static bool holds(const Profile *profile, Definition definition, Id id) {
    Line line = profile->lines.at[id];
    return definition.item && line.file == definition.file &&
           line.number >= definition.item->first_line && line.number <= definition.item->last_line;
}

/* Whether the binary has a called or an inlined copy. */
static bool is_in_binary(const FoldedSet *set, Definition definition) {
    if (symbols_mention(&set->reader->symbols, item_last_name(definition.item))) return true;
    array_each(function, &set->profile->functions) {
        if (holds(set->profile, definition, function->line)) return true;
    }
    return false;
}

/* The name with `word` for the last `old` in it. The caller frees it. */
static char *renamed(const char *name, const char *old, const char *word) {
    const char *last = NULL;
    for (const char *at = name; (at = find_word(at, old)); at += strlen(old)) last = at;
    if (!last) return copy_string(name);
    return format_string("%.*s%s%s", (int)(last - name), name, word, last + strlen(old));
}

/* A sibling shares the scopes of the kept function's name. Any other has those of its own file. */
static char *vanished_name(const FoldedSet *set, Definition kept, Definition other) {
    const char *word = item_last_name(other.item);
    char *prefix = outline_prefix(outline_of(&set->reader->outlines, other.file), other.item);
    char *kept_prefix = outline_prefix(outline_of(&set->reader->outlines, kept.file), kept.item);
    char *name = kept.file == other.file && strcmp(prefix, kept_prefix) == 0
                     ? renamed(set->members.at->name, set->members.at->word, word)
                     : format_string("%s%s", prefix, word);
    free_each(prefix, kept_prefix);
    return name;
}

static bool has_word_of(const FoldedSet *set, const char *word) {
    array_each(member, &set->members) if (strcmp(member->word, word) == 0) return true;
    return false;
}

/* Operators, constructors, destructors and a trait's methods are called without being named. */
static bool is_call_unexplained(const FoldedSet *set, const char *text) {
    array_each(member, &set->members) {
        if (!member->is_suspect && find_word(text, member->word)) return false;
    }
    const Member *kept = set->members.at;
    const char *word = find_word(kept->name, kept->word);
    return *kept->word && word && !find_word(word + strlen(kept->word), kept->word) &&
           strcmp(kept->word, "operator") != 0 && !strstr(kept->name, " as ") &&
           !strstr(kept->name, "<impl ");
}

static bool are_of_like_size(const Item *first, const Item *second) {
    size_t ours = item_size(first), theirs = item_size(second);
    return ours <= 2 * theirs && theirs <= 2 * ours;
}

void folded_set_add_vanished(FoldedSet *set, Line call) {
    const Profile *profile = set->profile;
    if (!set->reader->symbols.all.count || !is_yours(profile, call) ||
        !is_yours(profile, profile->lines.at[kept_function(set)->line]))
        return;
    Definition kept = kept_definition(set);
    const char *text = outline_line(outline_of(&set->reader->outlines, call.file), call.number);
    const char *at = text;
    for (size_t length; kept.item && *at && *at != '\n'; at += length ? length : 1) {
        length = word_length(at);
        if (!length || at[length + strspn(at + length, " ")] != '(') continue;
        char *word = format_string("%.*s", (int)length, at);
        Definition other =
            has_word_of(set, word) ? (Definition){0} : definition_named(set, word, call);
        bool is_copy = other.item && item_counterpart(kept.item, 0, other.item);
        bool is_suspect = other.item && !is_copy && is_call_unexplained(set, text) &&
                          are_of_like_size(kept.item, other.item);
        if (!(is_copy || is_suspect) || is_in_binary(set, other)) {
            free(word);
            continue;
        }
        char *name = vanished_name(set, kept, other);
        array_push(&set->members, (Member){name, word, NULL, NONE, is_suspect});
    }
}

/* Twins whose instructions have no DWARF of their own */

typedef struct {
    const FoldedSet *set;
    const Member *member;
    Definition from, to;
    Id function;
} Transfer;

static Id moved_line(const Transfer *transfer, Id line) {
    Profile *profile = transfer->set->profile;
    uint32_t number = transfer->to.item && holds(profile, transfer->from, line)
                          ? item_counterpart(transfer->from.item, profile->lines.at[line].number,
                                             transfer->to.item)
                          : 0;
    return number ? add_line(profile, transfer->to.file, number)
                  : profile->functions.at[transfer->function].line;
}

/* The kept function's closures become the twin's. */
static Id moved_frame(const Transfer *transfer, Id id) {
    Profile *profile = transfer->set->profile;
    Frame frame = profile->frames.at[id];
    if (frame.inlined_into == NONE)
        return add_frame(profile, transfer->function, moved_line(transfer, frame.line), NONE);
    Function function = profile->functions.at[frame.function];
    if (holds(profile, transfer->from, function.line)) {
        char *name =
            renamed(function.name, transfer->set->members.at->word, transfer->member->word);
        function.name = name;
        function.line = moved_line(transfer, function.line);
        frame.function = add_function(profile, function);
        frame.line = moved_line(transfer, frame.line);
        free(name);
    }
    return add_frame(profile, frame.function, frame.line,
                     moved_frame(transfer, frame.inlined_into));
}

/* An instance of the same template keeps the lines. */
static Id same_frame(Profile *profile, Id id, Id function) {
    Frame frame = profile->frames.at[id];
    if (frame.inlined_into == NONE) return add_frame(profile, function, frame.line, NONE);
    return add_frame(profile, frame.function, frame.line,
                     same_frame(profile, frame.inlined_into, function));
}

static void place_by_source(const FoldedSet *set, const Member *member) {
    Profile *profile = set->profile;
    const Code *kept = &profile->codes.at[set->members.at->code];
    Code *twin = &profile->codes.at[member->code];
    Id line = profile->functions.at[twin->function].line;
    bool is_instance = line == kept_function(set)->line;
    Transfer transfer = {set, member, kept_definition(set), definition_at(set, line, member->word),
                         twin->function};
    twin->first_place = profile->places.count;
    for (twin->place_count = 0; twin->place_count < kept->place_count; twin->place_count++) {
        Place place = profile->places.at[kept->first_place + twin->place_count];
        place.frame = is_instance ? same_frame(profile, place.frame, twin->function)
                                  : moved_frame(&transfer, place.frame);
        array_push(&profile->places, place);
    }
}

static Id definition_line(const FoldedSet *set, const Member *member, Dwarf_Die *entry, Line call) {
    Profile *profile = set->profile;
    SourceLine position =
        entry ? debug_info_position(set->reader->info, entry, false) : (SourceLine){0};
    if (position.path) return add_line(profile, add_file(profile, position.path), position.number);
    Id kept = kept_function(set)->line;
    if (!is_yours(profile, profile->lines.at[kept]) &&
        strcmp(member->word, set->members.at->word) == 0)
        return kept;
    Definition named = definition_named(set, member->word, call);
    return named.item ? add_line(profile, named.file, named.item->first_line) : UNKNOWN_LINE;
}

Id folded_set_code(FoldedSet *set, size_t index, Line call) {
    Profile *profile = set->profile;
    ObjectReader *reader = set->reader;
    Member *member = &set->members.at[index];
    if (member->code != NONE) return member->code;
    Id kept = set->members.at->code;
    Dwarf_Die entry;
    bool described =
        reader->info && member->symbol &&
        (is_yours(profile, profile->lines.at[kept_function(set)->line]) ||
         strcmp(member->word, set->members.at->word) != 0) &&
        debug_info_folded(reader->info, member->symbol, profile->codes.at[kept].address, &entry);
    Function function = {.name = member->name,
                         .object = profile->codes.at[kept].object,
                         .line = definition_line(set, member, described ? &entry : NULL, call),
                         .generated = described && entry_is_generated(&entry)};
    member->code = add_twin(profile, kept, add_function(profile, function));
    if (!described || !place_twin(reader->placer, kept, member->code, &entry))
        place_by_source(set, member);
    return member->code;
}

void folded_set_note_aliases(const FoldedSet *set) {
    array_each(member, &set->members) {
        if (member->code == NONE) continue;
        Id function = set->profile->codes.at[member->code].function;
        for (size_t i = 0; function != NONE && i < set->members.count && i <= MOST_ALIASES; i++)
            if (&set->members.at[i] != member)
                add_alias(set->profile, function, set->members.at[i].name);
    }
}
