/* Code made at run time has no symbol, and calls back into code that has one. */
#include "work.h"
#include <string.h>
#include <sys/mman.h>
KEEP static void callback(void) {
    work(8 * UNIT);
    BARRIER();
}
KEEP static void enter(void) {
#ifdef __aarch64__
    /* str x30,[sp,#-16]!; blr x0; ldr x30,[sp],#16; ret */
    static const unsigned code[] = {0xf81f0ffe, 0xd63f0000, 0xf84107fe, 0xd65f03c0};
#else
    static const unsigned char code[] = {0x50, 0xff, 0xd7, 0x58,
                                         0xc3}; /* push; call *%rdi; pop; ret */
#endif
    void *page =
        mmap(0, 4096, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    memcpy(page, code, sizeof code);
    __builtin___clear_cache(page, (char *)page + sizeof code);
    ((void (*)(void (*)(void)))page)(callback);
    BARRIER();
}
int main(void) {
    enter();
    return 0;
}
