// SPDX-License-Identifier: GPL-2.0-or-later
// Counts the distinct visitors in a made-up log. One line does most of the work: find it with
//     gcc -O2 -g demo.c -o demo && flamegrind ./demo
#include <stdio.h>
#include <string.h>

enum { REQUESTS = 20000, USERS = 500, NAME_SIZE = 16 };

static char visitors[USERS][NAME_SIZE];
static int visitor_count;

static void read_request(int number, char name[NAME_SIZE]) {
    snprintf(name, NAME_SIZE, "user-%d", number * 7919 % USERS);
}

static int is_known(const char *name) {
    for (int i = 0; i < visitor_count; i++) {
        if (strcmp(visitors[i], name) == 0) return 1;
    }
    return 0;
}

int main(void) {
    for (int number = 0; number < REQUESTS; number++) {
        char name[NAME_SIZE];
        read_request(number, name);
        if (!is_known(name)) memcpy(visitors[visitor_count++], name, NAME_SIZE);
    }
    printf("%d requests from %d visitors\n", REQUESTS, visitor_count);
    return 0;
}
