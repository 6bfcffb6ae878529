/* A benchmark, with a library of its own when built with -DLIBRARY. */
#include <unistd.h>

#ifdef LIBRARY
int through_library(int (*work)(int), int turns) {
    return work(turns) + work(turns / 2) + 1;
}
#else
int through_library(int (*work)(int), int turns);

static volatile int sink;

__attribute__((noipa)) static int work(int turns) {
    for (int i = 0; i < turns; i++) sink += i;
    return turns;
}

__attribute__((noipa)) static int between(int turns) {
    for (int i = 0; i < 7; i++) sink += getppid() < 0;
    return work(turns) + 1;
}

__attribute__((noipa)) static int measured(int turns) {
    return between(turns) + through_library(work, turns);
}

int main(int argc, char **argv) {
    if (argc > 1) execl(argv[0], argv[0], (char *)0);
    return measured(1000) != 2502;
}
#endif
