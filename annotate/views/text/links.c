/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "views/text/links.h"

#include "report/places.h"
#include "util/text.h"

#include <ctype.h>
#include <limits.h>
#include <unistd.h>

/* The file whose short path starts the text, or NONE. `number` is the line after it, or 1. */
static Id file_named(const Report *report, const char *text, unsigned long *number) {
    for (Id id = UNKNOWN_FILE + 1; id < report->profile->files.count; id++) {
        const char *path = short_path(report->names, id);
        if (!starts_with(text, path)) continue;
        const char *rest = text + strlen(path);
        if (*rest && (*rest != ':' || !isdigit((unsigned char)rest[1]))) continue;
        *number = *rest ? strtoul(rest + 1, NULL, 10) : 1;
        return id;
    }
    return NONE;
}

static void put_encoded(FILE *out, const char *text) {
    for (const unsigned char *byte = (const unsigned char *)text; *byte; byte++)
        fprintf(out, (*byte < 0x80 && isalnum(*byte)) || strchr("/-._~", *byte) ? "%c" : "%%%02X",
                *byte);
}

/* Windows' terminal opens WSL's files as those of a network share. */
static void put_host(FILE *out) {
    const char *distribution = getenv("WSL_DISTRO_NAME");
    char host[HOST_NAME_MAX + 1] = "";
    if (distribution)
        fputs("wsl$/", out);
    else
        gethostname(host, sizeof host - 1);
    put_encoded(out, distribution ? distribution : host);
}

static void put_address(FILE *out, const char *format, const char *path, unsigned long number) {
    for (; *format; format++) {
        if (starts_with(format, "{path}"))
            put_encoded(out, path);
        else if (starts_with(format, "{host}"))
            put_host(out);
        else if (starts_with(format, "{line}"))
            fprintf(out, "%lu", number);
        else {
            if (*format > ' ' && *format <= '~') fputc(*format, out);
            continue;
        }
        format = strchr(format, '}');
    }
}

bool link_begin(const Report *report, const char *text) {
    const char *format = getenv("FLAMEGRIND_LINKS"), *terminal = getenv("TERM");
    if (!format || !*format) format = "file://{host}{path}#{line}";
    if (!report->color || strcmp(format, "never") == 0 || !isatty(fileno(report->out)) ||
        (terminal && strcmp(terminal, "linux") == 0))
        return false;
    unsigned long number = 1;
    Id file = file_named(report, text, &number);
    char *near = file == NONE ? NULL : openable_path(report, file),
         *path = near ? realpath(near, NULL) : NULL;
    bool linked = path != NULL;
    if (linked) {
        fputs("\033]8;;", report->out);
        put_address(report->out, format, path, number);
        fputs("\033\\", report->out);
    }
    free_each(near, path);
    return linked;
}

void link_end(const Report *report) {
    fputs("\033]8;;\033\\", report->out);
}
