// An exception leaves a scope guard's region.
#include "work.h"
#include <valgrind/flamegrind.h>
extern "C" {
KEEP void attempt(bool fails) {
    FLAMEGRIND_SCOPE("attempt's");
    work(UNIT);
    if (fails) throw 1;
}
KEEP void recover() {
    work(UNIT);
    BARRIER();
}
}
int main() {
    for (int i = 0; i < 4; i++) try {
            attempt(i % 2);
        } catch (int) {
            recover();
        }
}
