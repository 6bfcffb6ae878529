/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "util/progress.h"

#include "util/text.h"

#include <stdbool.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

enum { QUIET_MS = 500, REFRESH_MS = 100, SUBJECT_WIDTH = 40 };

static long next_ms;
static bool visible;

static long now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

void progress_show(const char *activity, const char *subject, int percent) {
    long now = now_ms();
    if (!next_ms) next_ms = now + QUIET_MS;
    if (now < next_ms) return;
    next_ms = now + REFRESH_MS;
    if (!isatty(STDERR_FILENO)) return;
    fprintf(stderr, "\r%s ", activity);
    text_put_fitted(stderr, subject, SUBJECT_WIDTH, CUT_START);
    if (percent >= 0) fprintf(stderr, " %d%%", percent);
    fputs("\033[K", stderr);
    fflush(stderr);
    visible = true;
}

void progress_done(void) {
    if (visible) fputs("\r\033[K", stderr);
    fflush(stderr);
    visible = false;
}
