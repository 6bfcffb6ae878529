/* Generated code is rewritten in place, to call something else. */
#include "work.h"
#include <string.h>
#include <sys/mman.h>
KEEP static void light(void) {
    work(2 * UNIT);
    BARRIER();
}
KEEP static void heavy(void) {
    work(6 * UNIT);
    BARRIER();
}
KEEP static void enter(unsigned char *page, void (*target)(void), int padding) {
    memset(page, 0x90, 64);
    memcpy(page + padding,
           "\x50\x48\xb8"
           "........"
           "\xff\xd0\x58\xc3",
           15); /* push; mov; call; pop; ret */
    memcpy(page + padding + 3, &target, sizeof target);
    ((void (*)(void))page)();
    BARRIER();
}
int main(void) {
    unsigned char *page =
        mmap(0, 4096, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    enter(page, light, 0);
    enter(page, heavy, 7);
    return 0;
}
