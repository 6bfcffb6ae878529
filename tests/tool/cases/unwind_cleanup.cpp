// A destructor runs during unwinding, in the frame that owns it; the handler runs in the catcher.
#include "work.h"
extern "C" {
KEEP void release() {
    work(400000);
    BARRIER();
}
KEEP void handle() {
    work(400000);
    BARRIER();
}
struct Guard {
    ~Guard() {
        release();
    }
};
KEEP void thrower() {
    throw 1;
}
KEEP void owner() {
    Guard guard;
    thrower();
}
KEEP void catcher() {
    try {
        owner();
    } catch (int) {
        handle();
    }
}
}
int main() {
    for (int i = 0; i < 40; i++) catcher();
}
