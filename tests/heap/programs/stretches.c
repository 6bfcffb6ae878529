/* Allocates before, in and after a function that can be measured, and in a child. */
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static void *volatile kept, *volatile passing;

__attribute__((noinline)) static void measured(void) {
    passing = malloc(300);
    free(passing);
    passing = malloc(20);
}

int main(int argc, char **argv) {
    kept = malloc(5000);
    measured();
    free(kept);
    kept = malloc(1);
    if (argc == 1) return 0;
    if (argv[1][0] == 'm')
        kept = mmap(NULL, 32 << 20, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    else if (fork())
        wait(NULL);
    else
        kept = malloc(77);
    return 0;
}
