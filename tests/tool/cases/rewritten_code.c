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
#ifdef __aarch64__
    /* str x30,[sp,#-16]!; ldr x0,target; blr x0; ldr x30,[sp],#16; ret */
    static const unsigned code[] = {0xf81f0ffe, 0x58000080, 0xd63f0000, 0xf84107fe, 0xd65f03c0};
    unsigned *words = (unsigned *)page;
    for (int i = 0; i < padding; i++) words[i] = 0xd503201f; /* nop */
    memcpy(words + padding, code, sizeof code);
    memcpy(words + padding + 5, &target, sizeof target);
    __builtin___clear_cache((char *)page, (char *)page + 64);
#else
    memset(page, 0x90, 64);
    memcpy(page + padding,
           "\x50\x48\xb8"
           "........"
           "\xff\xd0\x58\xc3",
           15); /* push; mov; call; pop; ret */
    memcpy(page + padding + 3, &target, sizeof target);
#endif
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
