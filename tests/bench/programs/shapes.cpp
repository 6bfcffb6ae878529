// Virtual calls with many targets, shared pointers and a mutex, in four threads.
#include <cstdio>
#include <memory>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

struct Shape {
    virtual ~Shape() = default;
    virtual unsigned long area(unsigned long scale) const = 0;
};

template <int Sides> struct Polygon : Shape {
    unsigned long area(unsigned long scale) const override {
        return scale * Sides + (scale >> Sides);
    }
};

using Shapes = std::vector<std::shared_ptr<Shape>>;

template <int... Sides> static Shapes one_of_each(std::integer_sequence<int, Sides...>) {
    return {std::make_shared<Polygon<Sides + 3>>()...};
}

static unsigned long survey(const Shapes &kinds, unsigned long seed) {
    unsigned long total = 0;
    for (int round = 0; round < 100; round++) {
        Shapes scene;
        for (int i = 0; i < 2000; i++) {
            seed = seed * 6364136223846793005UL + 1442695040888963407UL;
            scene.push_back(kinds[(seed >> 33) % kinds.size()]);
        }
        for (int pass = 0; pass < 25; pass++)
            for (const auto &shape : scene) total += shape->area(total & 1023);
    }
    return total;
}

int main() {
    const Shapes kinds = one_of_each(std::make_integer_sequence<int, 24>());
    std::mutex lock;
    unsigned long total = 0;
    std::vector<std::thread> threads;
    for (unsigned long seed = 1; seed <= 4; seed++)
        threads.emplace_back([&, seed] {
            const unsigned long part = survey(kinds, seed);
            const std::lock_guard<std::mutex> guard(lock);
            total += part;
        });
    for (auto &thread : threads) thread.join();
    std::printf("%lu\n", total);
}
