/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "util/error.h"

#include "util/progress.h"
#include "util/text.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static int failure_status = EXIT_BAD_INPUT;

static void say(const char *format, va_list arguments) {
    char message[4096];
    vsnprintf(message, sizeof message, format, arguments);
    progress_done();
    fprintf(stderr, "%s: ", program_invocation_short_name);
    text_put_safe(stderr, message);
    fputc('\n', stderr);
}

bool refuse(Error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->text, sizeof error->text, format, arguments);
    va_end(arguments);
    return false;
}

void fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    say(format, arguments);
    va_end(arguments);
    exit(failure_status);
}

void warning(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    say(format, arguments);
    va_end(arguments);
}

void fail_with_status(int status) {
    failure_status = status;
}
