// An allocator whose functions do not call each other, as in an optimised mimalloc.
// A comment gives its line's allocations, their bytes, and what it holds at the peak.
#include <stddef.h>
#include <string.h>

static char pool[1 << 16], long_text[10000];
static size_t used;

static char *take(const char *text, size_t length) {
    char *copy = memcpy(pool + used, text, length);
    used += length + 1;
    return copy;
}

char *strdup(const char *s) {
    return take(s, strlen(s));
}

char *mi_heap_strndup(void *heap, const char *text, size_t most) {
    return take(text, strnlen(text, most));
}

void *mi_heap_alloc_new_n(void *heap, size_t count, size_t size) {
    return take(long_text, count * size);
}

void mi_free(void *block) {}

int main(void) {
    memset(long_text, 'x', sizeof long_text - 1);
    for (int i = 0; i < 300; i++) mi_free(strdup("four")); // 300 1500 0
    strdup("");                                            // 1 1 1
    mi_heap_strndup(pool, long_text, 7);                   // 1 8 8
    mi_heap_alloc_new_n(pool, 6, 7);                       // 1 42 42
    mi_free(strdup(long_text));                            // 1 10000 10000
}
