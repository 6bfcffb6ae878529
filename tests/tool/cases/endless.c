/* Works, says so, and then waits or works until it is killed. */
#include "work.h"
#include <unistd.h>
KEEP static void first(void) {
    work(UNIT);
    BARRIER();
}
int main(int argc, char **argv) {
    (void)argv;
    first();
    if (write(1, "\n", 1) != 1) return 1;
    for (;;)
        if (argc > 1)
            pause();
        else
            work(1000);
}
