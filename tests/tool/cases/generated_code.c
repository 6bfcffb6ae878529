/* Code made at run time has no symbol, and calls back into code that has one. */
#include "work.h"
#include <string.h>
#include <sys/mman.h>
KEEP static void callback(void) {
    work(8 * UNIT);
    BARRIER();
}
KEEP static void enter(void) {
    static const unsigned char code[] = {0x50, 0xff, 0xd7, 0x58,
                                         0xc3}; /* push; call *%rdi; pop; ret */
    void *page =
        mmap(0, 4096, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    memcpy(page, code, sizeof code);
    ((void (*)(void (*)(void)))page)(callback);
    BARRIER();
}
int main(void) {
    enter();
    return 0;
}
