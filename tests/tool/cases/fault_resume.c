/* A write barrier, as in a garbage collector: the handler unprotects the page and the store
 * resumes. */
#include "work.h"
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
static long *page;
KEEP static void on_fault(int sig) {
    (void)sig;
    work(10000);
    mprotect(page, 4096, PROT_READ | PROT_WRITE);
    BARRIER();
}
KEEP static long store(long *p, long v) {
    v += 11;
    *(volatile long *)p = v;
    return v;
}
KEEP static long mutate(long v) {
    v = store(page, v);
    work(30000);
    return v;
}
int main(void) {
    page = mmap(0, 4096, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    signal(SIGSEGV, on_fault);
    long v = 0;
    for (int i = 0; i < 200; i++) {
        mprotect(page, 4096, PROT_READ);
        v = mutate(v);
    }
    printf("%ld\n", v);
    return 0;
}
