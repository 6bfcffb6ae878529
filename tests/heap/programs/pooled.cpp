// Makes 1000 allocations from a pool, by an operator that the optimiser inlines.
#include <cstddef>

alignas(16) static char pool[1 << 16];
static std::size_t used;
long *volatile kept;

void *operator new(std::size_t size) {
    used += size;
    return pool + used - size;
}

int main() {
    for (long i = 0; i < 1000; i++) kept = new long(i);
}
