/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "analyse/abridge.h"

#include "util/memory.h"
#include "util/text.h"

#include <ctype.h>

typedef struct {
    const char *at, *end;
} Slice;

/* The output never outgrows twice the input. */
typedef struct {
    char *start, *at;
} Out;

typedef struct {
    bool parameters, arguments;
    bool unqualified; /* drop namespaces */
    int depth;
    int levels;     /* of template arguments that are kept whole */
    bool qualified; /* and keep their namespaces */
} Manner;

enum { DEEPEST = 16 };

static void abridge(Out *out, Slice name, Manner manner);

static bool is_word(char c) {
    return isalnum((unsigned char)c) || c == '_' || c & 0x80;
}

static bool goes_on(Slice slice, const char *word) {
    return (size_t)(slice.end - slice.at) >= strlen(word) && starts_with(slice.at, word);
}

static void put(Out *out, const char *text, size_t length) {
    out->at = mempcpy(out->at, text, length);
}

static bool out_ends_with(const Out *out, const char *word) {
    size_t length = strlen(word);
    return (size_t)(out->at - out->start) >= length && memcmp(out->at - length, word, length) == 0;
}

/* Finds `word` outside all brackets, or else the bracket that closes the slice, or else its end. */
static const char *find_outside(Slice slice, const char *word) {
    int depth = 0;
    for (const char *start = slice.at; slice.at < slice.end; slice.at++) {
        if (!depth && word && goes_on(slice, word)) break;
        bool arrow = *slice.at == '>' && slice.at > start && slice.at[-1] == '-';
        if (strchr("<([{", *slice.at)) depth++;
        if (strchr(">)]}", *slice.at) && !arrow && !depth--) break;
    }
    return slice.at;
}

/* What the bracket at the start of the slice holds. The slice goes on after it. */
static Slice take_bracket(Slice *slice) {
    Slice inside = {slice->at + 1, find_outside((Slice){slice->at + 1, slice->end}, NULL)};
    slice->at = inside.end + (inside.end < slice->end);
    return inside;
}

static void put_list(Out *out, Slice inside, const char *brackets, Manner manner) {
    put(out, brackets, 1);
    Out list = {out->at, out->at};
    abridge(&list, inside,
            (Manner){.parameters = manner.levels > 0,
                     .arguments = manner.levels > 1,
                     .unqualified = !manner.qualified,
                     .depth = manner.depth + 1,
                     .levels = manner.levels ? manner.levels - 1 : 0,
                     .qualified = manner.qualified});
    out->at = list.at;
    put(out, brackets + 1, 1);
}

/* Rust's `<Type as Trait>`. A type that is only a parameter says less than the trait. */
static void put_qualified_type(Out *out, Slice inside, Manner manner) {
    Slice type = {inside.at, find_outside(inside, " as ")};
    bool has_trait = goes_on((Slice){type.end, inside.end}, " as ");
    if (manner.arguments && has_trait) {
        put_list(out, inside, "<>", manner);
        return;
    }
    while (goes_on(type, "&") || goes_on(type, "mut ") || goes_on(type, "dyn "))
        type.at += *type.at == '&' ? 1 : 4;
    manner.depth++;
    Slice trait = {type.end + (has_trait ? strlen(" as ") : 0), inside.end};
    type.end = find_outside(type, " + ");
    if (has_trait && type.end - type.at <= 1)
        abridge(out, trait, manner);
    else if (goes_on(type, "[") && type.end - type.at > 2)
        put(out, "slice", 5);
    else if (goes_on(type, "("))
        put(out, "tuple", 5);
    else
        abridge(out, type, manner);
}

/* Rust's `<impl Trait for Type>`, as the type's own name, or the trait's where it has none. */
static void put_implementation(Out *out, Slice inside, Manner manner) {
    Slice trait = {inside.at + strlen("impl "), find_outside(inside, " for ")},
          type = {trait.end, inside.end};
    if (!goes_on(type, " for ") || trait.end < trait.at) return;
    type.at += strlen(" for ");
    bool is_named = is_word(*type.at) && memchr(type.at, ':', find_outside(type, "<") - type.at);
    put(out, "::", 2);
    Out name = {out->at, out->at};
    abridge(&name, is_named ? type : trait,
            (Manner){.unqualified = true, .depth = manner.depth + 1});
    out->at = name.at;
}

static void put_angles(Out *out, Slice *name, Manner manner) {
    Slice inside = take_bracket(name);
    if (out->at == out->start) {
        put_qualified_type(out, inside, manner);
        return;
    }
    while (out_ends_with(out, " ")) out->at--;
    bool is_component = out_ends_with(out, "::"); /* Rust's `::<impl Trait for Type>` or `::<T>` */
    if (is_component) out->at -= 2;
    if (is_component && !manner.arguments && goes_on(inside, "impl "))
        put_implementation(out, inside, manner);
    if (!manner.levels) inside.end = find_outside(inside, ",");
    if (manner.arguments) put_list(out, inside, "<>", manner);
}

static void put_operator(Out *out, Slice *name) {
    const char *start = name->at;
    name->at += strlen("operator");
    static const char *const symbols[] = {"()", "[]", "<=>", "<<=", ">>=", "->*", "<<",
                                          ">>", "->", "++",  "--",  "&&",  "||"};
    /* Clang's DWARF has no space between `operator<` and its template arguments. */
    if (goes_on(*name, "<<") && is_word(name->at[2])) name->at++;
    for (size_t i = 0; i < COUNT_OF(symbols) && name->at == start + strlen("operator"); i++)
        if (goes_on(*name, symbols[i])) name->at += strlen(symbols[i]);
    if (name->at > start + strlen("operator")) {
        put(out, start, name->at - start);
        return;
    }
    if (goes_on(*name, " new") || goes_on(*name, " delete")) {
        while (name->at < name->end && *name->at != '(') name->at++;
    } else if (goes_on(*name, " ")) {
        name->at++;
    } else if (name->at < name->end && strchr("+-*/%^&|~!=<>,", *name->at)) {
        name->at++;
        name->at += goes_on(*name, "=");
    }
    put(out, start, name->at - start);
}

static void put_parentheses(Out *out, Slice *name, Manner manner) {
    const char *start = name->at;
    bool is_name = out->at == out->start || out_ends_with(out, ".") || out_ends_with(out, " ");
    Slice inside = take_bracket(name);
    if (is_name && !manner.depth) { /* `(below main)`, or Go's `(*Type)` */
        put(out, start, name->at - start);
        return;
    }
    if (manner.parameters && manner.depth) { /* a tuple, or a function's type */
        put_list(out, inside, "()", manner);
        return;
    }
    const char *after = name->at;
    while (goes_on(*name, " const") || goes_on(*name, " volatile") || goes_on(*name, " &")) do
            name->at++;
        while (name->at < name->end && (is_word(*name->at) || *name->at == '&'));
    if (!manner.parameters || (name->at < name->end && *name->at != '#')) return;
    put_list(out, inside, "()", manner);
    put(out, after, name->at - after);
}

static bool skip_noise(Slice *name) {
    static const char *const noise[] = {"(anonymous namespace)::", "__cxx11::", "__1::"};
    for (size_t i = 0; i < COUNT_OF(noise); i++) {
        if (!goes_on(*name, noise[i])) continue;
        name->at += strlen(noise[i]);
        return true;
    }
    if (!goes_on(*name, "[abi:")) return false;
    take_bracket(name);
    return true;
}

static void abridge(Out *out, Slice name, Manner manner) {
    bool is_function = !manner.depth && memchr(name.at, '(', name.end - name.at) &&
                       memchr(name.at, '<', name.end - name.at);
    while (name.at < name.end && manner.depth < DEEPEST) {
        bool at_word = out->at == out->start || !is_word(out->at[-1]);
        if (skip_noise(&name)) continue;
        if (at_word && goes_on(name, "operator") && !is_word(name.at[strlen("operator")])) {
            put_operator(out, &name);
            is_function = false;
        } else if (goes_on(name, "{{closure}}")) {
            put(out, "{closure}", strlen("{closure}"));
            name.at += strlen("{{closure}}");
        } else if (*name.at == '<') {
            put_angles(out, &name, manner);
        } else if (*name.at == '(') {
            put_parentheses(out, &name, manner);
            is_function = false;
        } else if (*name.at == ' ' && is_function) { /* the end of a return type */
            out->at = out->start;
            name.at++;
        } else if (manner.unqualified && goes_on(name, "::") && !goes_on(name, "::{")) {
            while (out->at > out->start && is_word(out->at[-1])) out->at--;
            name.at += 2;
        } else {
            put(out, name.at++, 1);
        }
    }
}

/* Whether the `<` at `at` opens a script's name for code, as in `<module>`, `block in <main>` or
 * `f.<locals>.g`. In C++ and Rust it follows a name or `::`, or else opens a type before `::`. */
static bool opens_label(Slice name, const char *at) {
    if (at == name.at) {
        Slice rest = name;
        take_bracket(&rest);
        return !goes_on(rest, "::");
    }
    if (at[-1] == ':') return at - 1 == name.at || at[-2] != ':';
    return strchr(" .#", at[-1]) && !memmem(name.at, at - name.at, "operator", strlen("operator"));
}

/* Other languages' names and assembler labels may hold anything, and are left alone. */
static bool is_well_formed(Slice name) {
    int depth = 0;
    char ignored[16];
    const Slice whole = name;
    if (memmem(name.at, name.end - name.at, "</", 2)) return false;
    while (name.at < name.end && depth >= 0) {
        if (goes_on(name, "operator") && !is_word(name.at[strlen("operator")]) &&
            !goes_on(name, "operator ")) {
            put_operator(&(Out){ignored, ignored}, &name);
        } else if (goes_on(name, "->")) {
            name.at += 2;
        } else if (*name.at == '<' && !depth && opens_label(whole, name.at)) {
            return false;
        } else {
            depth += (strchr("<([{", *name.at) != NULL) - (strchr(">)]}", *name.at) != NULL);
            name.at++;
        }
    }
    return !depth;
}

static char *abridged(const char *name, Manner manner) {
    size_t length = name_length_without_clone(name);
    char *text = allocate(2 * length + 16, 1);
    Out out = {text, text};
    Slice whole = {name, name + length};
    if (is_well_formed(whole)) abridge(&out, whole, manner);
    if (out.at == text) put(&out, name, length);
    *out.at = '\0';
    return text;
}

char *bare_name(const char *name) {
    return abridged(name, (Manner){0});
}

char *name_with_parameters(const char *name) {
    return abridged(name, (Manner){.parameters = true});
}

char *name_with_arguments(const char *name) {
    return abridged(name, (Manner){.arguments = true});
}

char *name_with_types(const char *name, int levels, bool qualified) {
    return abridged(name, (Manner){.arguments = true, .levels = levels, .qualified = qualified});
}

char *public_name(const char *name) {
    static const char *const prefixes[] = {"__GI_",     "__libc_",   "_IO_new_",  "_IO_",
                                           "__isoc99_", "__isoc23_", "__ieee754_"};
    static const char *const variants[] = {"_sse", "_ssse", "_avx", "_evex", "_erms", "_fma"};
    size_t length = name_length_without_clone(name);
    const char *start = name;
    if (!starts_with(name, "_") || strpbrk(name, ":(")) return copy_string(name);
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (starts_with(start, prefixes[i]) &&
            (size_t)(start - name) + strlen(prefixes[i]) < length)
            start += strlen(prefixes[i]);
    const char *end = name + length;
    for (size_t i = 0; i < COUNT_OF(variants); i++) {
        const char *variant = strstr(start + 1, variants[i]);
        if (variant && variant < end) end = variant;
    }
    if (start == name && end == name + length) return copy_string(name);
    while (*start == '_' && start + 1 < end) start++;
    return format_string("%.*s", (int)(end - start), start);
}

size_t name_length_without_clone(const char *name) {
    static const char *const suffixes[] = {".constprop.",   ".isra.",     ".part.",
                                           ".cold.",        ".lto_priv.", ".llvm.",
                                           ".specialized.", ".__uniq.",   ".clone."};
    const char *clone = strstr(name, " [clone .");
    if (clone) return clone - name;
    for (const char *dot = strchr(name, '.'); dot; dot = strchr(dot + 1, '.')) {
        if (dot > name && (strcmp(dot, ".cold") == 0 || strcmp(dot, ".localalias") == 0))
            return dot - name;
        for (size_t i = 0; i < COUNT_OF(suffixes); i++)
            if (dot > name && starts_with(dot, suffixes[i]) &&
                isdigit((unsigned char)dot[strlen(suffixes[i])]))
                return dot - name;
    }
    return strlen(name);
}
