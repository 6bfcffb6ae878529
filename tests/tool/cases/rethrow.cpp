// An exception is caught, worked on and thrown again, through a cleanup.
#include "work.h"
#include <stdexcept>
extern "C" {
KEEP void first_handler() {
    work(400000);
    BARRIER();
}
KEEP void cleanup() {
    work(400000);
    BARRIER();
}
KEEP void last_handler() {
    work(800000);
    BARRIER();
}
struct Guard {
    ~Guard() {
        cleanup();
    }
};
KEEP void thrower(int depth) {
    if (!depth) throw std::runtime_error("no");
    thrower(depth - 1);
    BARRIER();
}
KEEP void inner() {
    try {
        thrower(5);
    } catch (...) {
        first_handler();
        throw;
    }
}
KEEP void middle() {
    Guard guard;
    inner();
}
KEEP void outer() {
    try {
        middle();
    } catch (const std::exception &) {
        last_handler();
    }
}
}
int main() {
    for (int i = 0; i < 20; i++) outer();
}
