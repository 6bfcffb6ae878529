// SPDX-License-Identifier: GPL-2.0-or-later
// Regions that hold inlined code beside calls, that outlive the call that began them, that overlap,
// and that nest in themselves.
#include <valgrind/flamegrind.h>

namespace {

volatile long sink;

inline void spin(int rounds) {
    for (int i = 0; i < rounds; i++) sink = sink + i;
}

[[gnu::noinline]] void call() {
    spin(100);
}

[[gnu::noinline]] void open_frame() {
    FLAMEGRIND_BEGIN("<frame>");
    spin(50);
}

[[gnu::noinline]] void close_frame() {
    call();
    FLAMEGRIND_END("<frame>");
    call();
}

[[gnu::noinline]] void paint() {
    FLAMEGRIND_SCOPE("draw");
    spin(200);
    call();
    spin(300);
}

[[gnu::noinline]] void descend(int depth) { // NOLINT(misc-no-recursion)
    FLAMEGRIND_SCOPE("nested");
    if (depth > 0) descend(depth - 1);
    call();
}

} // namespace

int main() {
    descend(30);
    for (int frame = 0; frame < 20; frame++) {
        open_frame();
        paint();
        FLAMEGRIND_BEGIN("upload");
        spin(400);
        close_frame();
        spin(400);
        FLAMEGRIND_END("upload");
    }
}
