// SPDX-License-Identifier: GPL-2.0-or-later
// The work is in an implicit copy constructor, and in a lambda that the library calls.
#include <algorithm>
#include <cstdlib>
#include <vector>

struct Order {
    std::vector<std::vector<int>> items;
};

static volatile int sink;

namespace shop {
static Order *keep(const Order &order) {
    return new Order(order); // COPY
}
} // namespace shop

int main() {
    Order order{std::vector<std::vector<int>>(100, std::vector<int>(3))};
    for (int i = 0; i < 300; i++) sink = shop::keep(order)->items[0][0];
    std::vector<int> numbers(4000);
    std::for_each(numbers.begin(), numbers.end(), [](int &number) {
        number = std::rand(); // LAMBDA
    });
    sink = numbers[sink];
}
