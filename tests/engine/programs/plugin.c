/* Built twice, with different VALUEs, to be loaded at one address. */
#ifndef VALUE
#define VALUE 1
#endif

int entry(void (*callback)(void)) {
    callback();
    return VALUE;
}
