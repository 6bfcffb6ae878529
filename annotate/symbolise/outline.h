/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Where a Rust, C or C++ source file defines its functions and types, for what DWARF leaves out.
 *
 * It is no parser. It pairs braces, and looks at the words before each opening one:
 *
 *     1  mod parser {                 scope     parser        1 to 7
 *     2      #[derive(Clone)]
 *     3      struct Lexer { .. }      type      Lexer         2 to 3
 *     4      impl Lexer {             scope     Lexer         4 to 6
 *     5          fn run() { .. }      function  run           5 to 5
 *     6      }
 *     7  }
 *
 * Macros can mislead it, so a caller looks for a name that it expects, and does without otherwise.
 */
#ifndef FLAMEGRIND_SYMBOLISE_OUTLINE_H
#define FLAMEGRIND_SYMBOLISE_OUTLINE_H

#include "symbolise/source_files.h"

typedef enum { ITEM_SCOPE, ITEM_TYPE, ITEM_FUNCTION } ItemKind;

typedef struct {
    const char
        *name; /* with what qualifies it there, as in `Lexer::run`; all operators share one */
    ItemKind kind;
    uint32_t first_line, last_line; /* a function starts at its name, a type at its attributes */
    uint32_t body_line;
    const char *body, *end; /* from its opening brace up to its closing one */
    Id parent;              /* or NONE */
} Item;

typedef struct {
    char *code; /* the text with comments, strings and directives blanked; NULL if it is unknown */
    bool is_rust;
    ARRAY(Item) items; /* in the order of the text */
    Strings line_starts;
    Arena arena;
} Outline;

/* Each file is read once. Start with the first three fields set, and the rest zeroed. */
typedef struct {
    const Profile *profile;
    const SourceSearch *search;
    int64_t built; /* a file that is newer is not read */
    ARRAY(Outline *) known;
    Map ids;
} Outlines;

/* `id` is that of a file. */
const Outline *outline_of(Outlines *outlines, Id id);
void outlines_free(Outlines *outlines);

/* The innermost item of a kind that holds the line, or NULL. With a `name`, which may have template
 * arguments, only one of that name. */
const Item *outline_find(const Outline *outline, uint32_t line, ItemKind kind, const char *name);

/* The only function of this name, or NULL. */
const Item *outline_function_named(const Outline *outline, const char *name);

/* The code of a line, up to a newline or the end. Empty where there is none. */
const char *outline_line(const Outline *outline, uint32_t line);

/* Where two functions have the same body but for its names and layout, the line of the second that
 * answers to this line of the first. Otherwise 0. */
uint32_t item_counterpart(const Item *first, uint32_t line, const Item *second);

/* The words and signs in its body. */
size_t item_size(const Item *item);

/* Its own name alone, as `run`. */
const char *item_last_name(const Item *item);

/* The names of the items around it, each with `::` after it. The caller frees the result. */
char *outline_prefix(const Outline *outline, const Item *item);

/* The length of the identifier that `text` starts with. */
size_t word_length(const char *text);

/* Where the identifier stands whole in the first line of `text`, or NULL. */
const char *find_word(const char *text, const char *word);

#endif
