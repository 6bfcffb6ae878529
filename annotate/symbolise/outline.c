/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "symbolise/outline.h"

#include "util/text.h"

#include <ctype.h>

size_t word_length(const char *text) {
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '_' || text[length] & 0x80)
        length++;
    return length;
}

const char *find_word(const char *text, const char *word) {
    while (*text && *text != '\n') {
        size_t length = word_length(text);
        if (length && length == strlen(word) && starts_with(text, word)) return text;
        text += length ? length : 1;
    }
    return NULL;
}

/* What is not code */

static const char *after(const char *text, const char *end) {
    const char *found = strstr(text, end);
    return found ? found + strlen(end) : text + strlen(text);
}

static const char *after_unescaped(const char *at, char end) {
    while (*at && *at != end) at += *at == '\\' && at[1] ? 2 : 1;
    return at + (*at != '\0');
}

/* Rust's r#"text"#, or C++'s R"mark(text)mark". NULL where none starts. */
static const char *after_raw_string(const char *at, bool is_rust) {
    char end[24];
    if (is_rust) {
        at += *at == 'b';
        int hashes = *at == 'r' ? (int)strspn(at + 1, "#") : -1;
        if (hashes < 0 || at[1 + hashes] != '"') return NULL;
        snprintf(end, sizeof end, "\"%.*s", hashes, at + 1);
        return after(at + 2 + hashes, end);
    }
    if (!starts_with(at, "R\"")) return NULL;
    snprintf(end, sizeof end, ")%.*s\"", (int)strcspn(at + 2, "("), at + 2);
    return after(at + 2, end);
}

/* The end of the comment, literal or directive that starts here, or NULL. */
static const char *after_prose(const char *at, bool is_rust) {
    if (starts_with(at, "//")) return strchrnul(at, '\n');
    if (starts_with(at, "/*")) return after(at + 2, "*/");
    if (*at == '#' && !is_rust) return after_unescaped(at, '\n');
    if (*at == '"') return after_unescaped(at + 1, '"');
    /* Any other quote marks a lifetime, or separates digits. */
    if (*at == '\'' && at[1] && (at[1] == '\\' || at[2] == '\''))
        return after_unescaped(at + 1, '\'');
    return after_raw_string(at, is_rust);
}

static void blank_prose(char *at, bool is_rust) {
    while (*at) {
        const char *end = after_prose(at, is_rust);
        size_t word = word_length(at);
        if (!end) at += word ? word : 1;
        for (; end && at < end; at++)
            if (*at != '\n') *at = ' ';
    }
}

/* Heads: the text before an opening brace, back to the last brace or semicolon */

typedef struct {
    const char *at, *end;
} Words;

static bool is_empty(Words words) {
    return words.at == words.end;
}

static bool is_one_of(Words word, const char *words) {
    size_t length = word.end - word.at;
    for (const char *at = words; *at; at += strspn(at, " ")) {
        size_t other = strcspn(at, " ");
        if (other == length && memcmp(at, word.at, length) == 0) return true;
        at += other;
    }
    return false;
}

/* The next name, with its `::` and `~`, or other character. Brackets are passed over whole, and
 * stand for their first character. Empty at the end. */
static Words next_token(Words *head) {
    while (head->at < head->end && isspace((unsigned char)*head->at)) head->at++;
    const char *start = head->at;
    if (start >= head->end) return (Words){start, start};
    for (size_t step = 1; step && head->at < head->end; head->at += step)
        step = starts_with(head->at, "::") ? 2 : *head->at == '~' ? 1 : word_length(head->at);
    if (head->at > start) return (Words){start, head->at};
    char open = *head->at++, close = open == '(' ? ')' : open == '[' ? ']' : '>';
    for (int depth = strchr("([<", open) != NULL; depth && head->at < head->end; head->at++)
        depth += (*head->at == open) - (*head->at == close && head->at[-1] != '-');
    return (Words){start, start + 1};
}

static bool is_name(Words token) {
    return token.at < token.end && (word_length(token.at) || token.end - token.at > 1);
}

static Words last_component(Words name) {
    const char *colon = memrchr(name.at, ':', name.end - name.at);
    return (Words){colon ? colon + 1 : name.at, name.end};
}

/* Each of these gives the name that a head defines, or else an empty one. */

static Words rust_name(Words head, ItemKind *kind) {
    Words name = {0};
    for (Words token; !is_empty(token = next_token(&head));) {
        *kind = is_one_of(token, "fn")                  ? ITEM_FUNCTION
                : is_one_of(token, "struct enum union") ? ITEM_TYPE
                                                        : ITEM_SCOPE;
        if (*kind != ITEM_SCOPE || is_one_of(token, "mod trait")) {
            token = next_token(&head);
            return is_name(token) ? token : name;
        }
        if (*token.at == '=') break;
        if (!is_one_of(token, "impl")) continue;
        while (!is_empty(token = next_token(&head)) && !is_one_of(token, "where"))
            if (is_name(token)) name = last_component(token);
        break;
    }
    return name;
}

static Words c_name(Words head, bool in_function, ItemKind *kind) {
    Words name = {0}, previous = {0};
    bool named = false;
    for (Words token; !is_empty(token = next_token(&head)); previous = token) {
        if (is_one_of(last_component(token), "operator") && !in_function) {
            *kind = ITEM_FUNCTION;
            return token;
        }
        if (*token.at == '=' || (*token.at == '(' && in_function)) return (Words){0};
        if (*token.at == '(' && is_name(previous) &&
            !is_one_of(previous, "__attribute__ __declspec alignas decltype requires")) {
            *kind = ITEM_FUNCTION;
            return previous;
        }
        if (is_one_of(token, "namespace struct class union")) {
            *kind = *token.at == 'n' ? ITEM_SCOPE : ITEM_TYPE;
            named = true;
        } else if (is_one_of(token, ":")) {
            named = false;
        } else if (named && is_name(token) && !is_one_of(token, "final")) {
            name = token;
        }
    }
    return name;
}

/* Items */

typedef struct {
    Outline *outline;
    Ids open;   /* per open brace, the innermost item */
    Words head; /* its end is the character at hand */
    uint32_t line;
} Scan;

static Id innermost(const Scan *scan) {
    return scan->open.count ? array_last(&scan->open) : NONE;
}

/* The head's item, or else the one around it. */
static Id add_item(Scan *scan, bool has_body) {
    Outline *outline = scan->outline;
    Item item = {.first_line = scan->line, .last_line = scan->line, .parent = innermost(scan)};
    bool in_function = item.parent != NONE && outline->items.at[item.parent].kind == ITEM_FUNCTION;
    Words name = outline->is_rust ? rust_name(scan->head, &item.kind)
                                  : c_name(scan->head, in_function, &item.kind);
    if (name.at == name.end || (!has_body && item.kind != ITEM_TYPE)) return item.parent;
    item.body = item.end = scan->head.end;
    item.body_line = scan->line;
    if (starts_with(name.at, "::")) name.at += 2;
    item.name = arena_copy(&outline->arena, name.at, name.end - name.at);
    const char *start =
        item.kind == ITEM_TYPE ? scan->head.at + strspn(scan->head.at, " \t\r\n") : name.at;
    for (; start < scan->head.end; start++) item.first_line -= *start == '\n';
    array_push(&outline->items, item);
    return outline->items.count - 1;
}

static void find_items(Outline *outline) {
    Scan scan = {.outline = outline, .head.at = outline->code, .line = 1};
    int brackets = 0; /* Rust's `[u8; 4]` ends no head */
    array_push(&outline->line_starts, outline->code);
    for (const char *at = outline->code; *at; at++) {
        if (*at == '\n') array_push(&outline->line_starts, at + 1);
        scan.line = outline->line_starts.count;
        brackets += (*at == '[') - (*at == ']');
        if (*at != '{' && *at != '}' && (*at != ';' || brackets > 0)) continue;
        scan.head.end = at;
        if (*at == '{') {
            Id item = add_item(&scan, true);
            array_push(&scan.open, item);
        } else if (*at == ';' && outline->is_rust) {
            add_item(&scan, false);
        } else if (*at == '}' && scan.open.count) {
            Item *item = innermost(&scan) == NONE ? NULL : &outline->items.at[innermost(&scan)];
            if (item) item->last_line = scan.line;
            if (item) item->end = at;
            scan.open.count--;
        }
        scan.head.at = at + 1;
        brackets = 0;
    }
    array_free(&scan.open);
}

const Outline *outline_of(Outlines *outlines, Id id) {
    Id fresh = outlines->known.count, known = map_intern(&outlines->ids, id, fresh);
    if (known != fresh) return outlines->known.at[known];
    Outline *outline = allocate(1, sizeof *outline);
    array_push(&outlines->known, outline);
    File file = outlines->profile->files.at[id];
    file.built = outlines->built;
    outline->is_rust = ends_with(file.path, ".rs");
    SourceFile source = source_file_read(&file, outlines->search);
    if (!source.text || source.newer) {
        free(source.text);
        return outline;
    }
    outline->code = source.text;
    blank_prose(outline->code, outline->is_rust);
    find_items(outline);
    return outline;
}

void outlines_free(Outlines *outlines) {
    array_each(outline, &outlines->known) {
        arena_free(&(*outline)->arena);
        array_free(&(*outline)->line_starts);
        free_each((*outline)->code, (*outline)->items.at, *outline);
    }
    free((void *)outlines->known.at);
    map_free(&outlines->ids);
}

const char *item_last_name(const Item *item) {
    const char *colon = strrchr(item->name, ':');
    return colon ? colon + 1 : item->name;
}

const Item *outline_find(const Outline *outline, uint32_t line, ItemKind kind, const char *name) {
    const Item *found = NULL;
    array_each(item, &outline->items) {
        if (item->kind != kind || line < item->first_line || line > item->last_line) continue;
        const char *own = item_last_name(item);
        if (!name || (starts_with(name, own) && !word_length(name + strlen(own)))) found = item;
    }
    return found;
}

const Item *outline_function_named(const Outline *outline, const char *name) {
    const Item *found = NULL;
    array_each(item, &outline->items) {
        if (item->kind != ITEM_FUNCTION || strcmp(item_last_name(item), name) != 0) continue;
        if (found) return NULL;
        found = item;
    }
    return found;
}

const char *outline_line(const Outline *outline, uint32_t line) {
    return line && line <= outline->line_starts.count ? outline->line_starts.at[line - 1] : "";
}

/* Steps over blanks and then one word or character, and gives it. All names are given as `n`. */
static Words next_shape(Words *body, uint32_t *line) {
    static const char name[] = "n";
    for (; body->at < body->end && isspace((unsigned char)*body->at); body->at++)
        *line += *body->at == '\n';
    const char *start = body->at;
    if (is_empty(*body)) return *body;
    size_t length = word_length(start);
    body->at += length ? length : 1;
    return length && !isdigit((unsigned char)*start) ? (Words){name, name + 1}
                                                     : (Words){start, body->at};
}

uint32_t item_counterpart(const Item *first, uint32_t line, const Item *second) {
    Words ours = {first->body, first->end}, theirs = {second->body, second->end};
    uint32_t our_line = first->body_line, their_line = second->body_line;
    uint32_t found = line < our_line ? second->first_line : 0;
    while (!is_empty(ours) || !is_empty(theirs)) {
        Words our = next_shape(&ours, &our_line), their = next_shape(&theirs, &their_line);
        if (our.end - our.at != their.end - their.at ||
            memcmp(our.at, their.at, our.end - our.at) != 0)
            return 0;
        if (!found && our_line >= line) found = their_line;
    }
    return found ? found : second->last_line;
}

size_t item_size(const Item *item) {
    Words body = {item->body, item->end};
    uint32_t line = 0;
    size_t size = 0;
    while (!is_empty(next_shape(&body, &line))) size++;
    return size;
}

char *outline_prefix(const Outline *outline, const Item *item) {
    char *prefix = format_string("%.*s", (int)(item_last_name(item) - item->name), item->name);
    for (Id id = item->parent; id != NONE; id = outline->items.at[id].parent) {
        char *longer = format_string("%s::%s", outline->items.at[id].name, prefix);
        free(prefix);
        prefix = longer;
    }
    return prefix;
}
