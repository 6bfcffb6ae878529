/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The `valgrind` that flamegrind --as-callgrind puts on PATH. It finds the installation from its
 * own place, since a harness may resolve its name and then clear the environment. */
#include "os/installation.h"
#include "util/memory.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

int main(int argc, char **argv) {
    const char *launcher = installation_valgrind();
    if (!launcher) return EXIT_BAD_INPUT;
    Strings words = {0};
    array_push(&words, launcher);
    bool is_option = true;
    for (int i = 1; i < argc; i++) {
        is_option &= argv[i][0] == '-' && strcmp(argv[i], "--") != 0;
        bool names_callgrind = is_option && strcmp(argv[i], "--tool=callgrind") == 0;
        array_push(&words, names_callgrind ? "--tool=flamegrind" : argv[i]);
        if (names_callgrind) array_push(&words, "--as-callgrind=yes");
    }
    array_push(&words, NULL);
    execv(launcher, (char **)words.at);
    fail("cannot run %s: %s", launcher, strerror(errno));
}
