/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Does what its argument says, so that the launcher can be seen to pass it through. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void leave(int number) {
    _exit(number);
}

__attribute__((noinline)) static void nap(void) {
    usleep(300000); // NAP
    fflush(stdout);
}

int main(int argc, char **argv) {
    const char *action = argc > 1 ? argv[1] : "";
    if (strcmp(action, "abort") == 0) abort();
    if (strcmp(action, "nap") == 0) nap();
    if (strcmp(action, "avx512") == 0) __asm__ volatile(".byte 0x62, 0xf1, 0x7d, 0x48, 0xef, 0xc0");
    if (strcmp(action, "pause") == 0) {
        signal(SIGTERM, leave);
        puts("ready");
        fflush(stdout);
        for (;;) pause();
    }
    for (int c; (c = getchar()) != EOF;) putchar(c);
    for (int i = 2; i < argc; i++) puts(argv[i]);
    return (int)strtol(action, NULL, 10);
}
