/* Sleeps below two frames of its own. */
#include "../tool/cases/work.h"
#include <unistd.h>
KEEP static void nap(void) {
    usleep(1000000);
    BARRIER();
}
KEEP static void rest(void) {
    nap();
    BARRIER();
}
int main(void) {
    rest();
    return 0;
}
