/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "util/pattern.h"

#include "util/memory.h"
#include "util/text.h"

typedef ARRAY(char) Letters;

static void append(Letters *letters, const char *text) {
    while (*text) array_push(letters, *text++);
}

static char *append_variable(Letters *name, const char *start, const char *end) {
    char *variable = format_string("%.*s", (int)(end - start), start), *problem = NULL;
    const char *value = getenv(variable);
    if (value)
        append(name, value);
    else
        problem = format_string("needs the variable %s; set it", variable);
    free(variable);
    return problem;
}

/* Steps past the `%` sequence at `*rest`. Returns what is wrong with it, or NULL. */
static char *append_sequence(Letters *name, const char **rest, int pid) {
    const char *start = *rest, *brace = strchr(start, '}');
    if (starts_with(start, "%q{") && brace) {
        *rest = brace + 1;
        return append_variable(name, start + strlen("%q{"), brace);
    }
    if (!start[1] || !strchr("pn%", start[1]))
        return format_string("has `%.2s`; write %%p, %%q{VARIABLE} or %%%%", start);
    char number[16];
    snprintf(number, sizeof number, "%d", start[1] == 'p' ? pid : 1);
    append(name, start[1] == '%' ? "%" : number);
    *rest += 2;
    return NULL;
}

char *pattern_expand(const char *pattern, int pid, char **problem) {
    Letters name = {0};
    *problem = *pattern ? NULL : copy_string("needs a file's name");
    while (*pattern && !*problem) {
        if (*pattern == '%')
            *problem = append_sequence(&name, &pattern, pid);
        else
            array_push(&name, *pattern++);
    }
    array_push(&name, '\0');
    if (*problem) array_free(&name);
    return name.at;
}

char *pattern_quote(const char *text) {
    Letters pattern = {0};
    for (; *text; text++) {
        if (*text == '%') array_push(&pattern, '%');
        array_push(&pattern, *text);
    }
    array_push(&pattern, '\0');
    return pattern.at;
}
