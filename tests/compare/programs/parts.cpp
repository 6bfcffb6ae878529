// SPDX-License-Identifier: GPL-2.0-or-later
// Each function does its work in another kind of part, and calls work() a number of times of its
// own.
#include <coroutine>
#include <thread>

extern "C" __attribute__((noinline)) void work() {
    __asm__ volatile("");
}

#define REPEAT(count)                                                                              \
    for (int i = 0; i < (count); i++) work()

struct Task {
    struct promise_type {
        Task get_return_object() {
            return {Handle::from_promise(*this)};
        }
        std::suspend_always initial_suspend() {
            return {};
        }
        std::suspend_always final_suspend() noexcept {
            return {};
        }
        void return_void() {}
        void unhandled_exception() {}
    };
    using Handle = std::coroutine_handle<promise_type>;
    Handle handle;
};

__attribute__((noinline)) void finish(Task task) {
    while (!task.handle.done()) task.handle.resume();
    task.handle.destroy();
}

namespace app {

__attribute__((noinline)) Task produce(int count) {
    co_await std::suspend_always();
    REPEAT(count);
}

__attribute__((noinline)) Task produce(double count) {
    REPEAT(count);
    co_return;
}

__attribute__((noinline)) void spawn(int count) {
    std::thread thread([count] { REPEAT(count); });
    thread.join();
}

__attribute__((noinline)) void spawn(double count) {
    std::thread thread([count] { REPEAT(count); });
    thread.join();
}

__attribute__((noinline)) void share(int count) {
#pragma omp parallel for num_threads(2) schedule(static)
    REPEAT(count);
    __asm__ volatile("");
}

__attribute__((noinline)) void share_more(int count) {
#pragma omp parallel for num_threads(2) schedule(static)
    REPEAT(count);
    __asm__ volatile("");
}

template <typename T> __attribute__((noinline)) void deal(T count) {
#pragma omp parallel for num_threads(2) schedule(static)
    REPEAT(count);
    __asm__ volatile("");
}

} // namespace app

int main(int one, char **) {
    finish(app::produce(100 * one));
    finish(app::produce(200.0 * one));
    app::spawn(400 * one);
    app::spawn(800.0 * one);
    app::share(1600 * one);
    app::share_more(3200 * one);
    app::deal<int>(10 * one);
    app::deal<long>(30 * one);
}
