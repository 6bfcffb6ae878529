// SPDX-License-Identifier: GPL-2.0-or-later
// Inlined functions that share a bare name, and a copy constructor that the compiler writes.
#include <string>

static volatile long sink;

struct Order {
    std::string customer = std::string(100, 'c');
    std::string item = std::string(200, 'i');
};

namespace lexer {
struct Scanner {
    [[gnu::always_inline]] static void step(long rounds) { // LEXER
        for (long i = 0; i < rounds; i++) sink = sink * 31 + '}';
    }
};
} // namespace lexer

namespace printer {
[[gnu::always_inline]] inline void step(long rounds) { // PRINTER
    for (long i = 0; i < rounds; i++) sink = sink * 37 + i;
}
} // namespace printer

int main(int count, char **) {
    Order order;
    for (int i = 0; i < 1000; i++) {
        Order *volatile copy = new Order(order); // COPY
        sink = (long)copy->item.size();
    }
    lexer::Scanner::step(30000L * count);
    printer::step(10000L * count);
}
