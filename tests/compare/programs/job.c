/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Does what its arguments say, in order. */
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static volatile long sink;

__attribute__((noinline)) static void work(long rounds) {
    for (long i = 0; i < rounds; i++) sink += i;
}

static void burn(long milliseconds) {
    struct rusage usage = {0};
    while (usage.ru_utime.tv_sec * 1000 + usage.ru_utime.tv_usec / 1000 < milliseconds) {
        work(100000);
        getrusage(RUSAGE_SELF, &usage);
    }
}

/* `fork` gives the rest of the steps to a child, and waits for it. */
int main(int count, char **words) {
    (void)count;
    for (char **word = words + 1; *word; word++) {
        long number = word[1] ? strtol(word[1], NULL, 10) : 0;
        if (strcmp(*word, "work") == 0) work(number);
        if (strcmp(*word, "burn") == 0) burn(number);
        if (strcmp(*word, "raise") == 0) raise((int)number);
        if (strcmp(*word, "exit") == 0) return (int)number;
        if (strcmp(*word, "fork") == 0 && fork()) return wait(NULL) < 0;
        if (strcmp(*word, "exec") == 0 && word[1]) return execvp(word[1], word + 1);
    }
    return 0;
}
