// A comment gives its line's allocations, their bytes, and what it holds at the peak.
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <new>
#include <string>
#include <vector>

template <class T> static T *keep(T *pointer) {
    asm volatile("" : "+r"(pointer) : : "memory");
    return pointer;
}

struct alignas(256) Wide {
    char bytes[512];
};

static void *spare;
static volatile size_t too_much = SIZE_MAX / 4;

static void give_up_spare() {
    std::free(spare);
    std::set_new_handler(nullptr);
}

int main() {
    spare = keep(std::malloc(90000)); // 1 90000 0
    std::set_new_handler(give_up_spare);
    try {
        keep(new char[too_much]);
    } catch (const std::bad_alloc &) {
    }
    for (int i = 0; i < 700; i++) {
        delete keep(new long);                    // 700 5600 0
        delete[] keep(new (std::nothrow) int[3]); // 700 8400 0
        delete keep(new Wide);                    // 700 358400 0
        std::free(keep(strdup(keep("seven."))));  // 700 4900 0
    }
    alignas(long) char place[sizeof(long)];
    keep(new (keep(place)) long);
    std::vector<char> first(100000); // 1 100000 100000
    keep(first.data());
    {
        std::string second(49999, 'x'); // 1 50000 50000
        keep(second.data());
    }
    std::vector<char> third(40000); // 1 40000 0
    keep(third.data());
}
