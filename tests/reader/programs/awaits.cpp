// SPDX-License-Identifier: GPL-2.0-or-later
// Loops that are suspended and resumed, with known counts.
#include <coroutine>

namespace {

volatile int rows = 20, columns = 100, sink;

struct Task {
    struct promise_type {
        Task get_return_object() {
            return {std::coroutine_handle<promise_type>::from_promise(*this)};
        }
        static std::suspend_always initial_suspend() {
            return {};
        }
        static std::suspend_always final_suspend() noexcept {
            return {};
        }
        void return_void() {}
        void unhandled_exception() {}
    };
    std::coroutine_handle<promise_type> handle;
};

__attribute__((noinline)) Task grid(int height, int width) {
    for (int y = 0; y < height; y++) {    // ROWS
        for (int x = 0; x < width; x++) { // COLUMNS
            sink = x ^ y;
            if (x % 10 == 3) co_await std::suspend_always{};
            sink = 7;
        }
        sink = y;
    }
}

} // namespace

int main() {
    const Task task = grid(rows, columns);
    while (!task.handle.done()) task.handle.resume();
    task.handle.destroy();
}
