/* Work before a fork counts once, and work before an exec is not lost. */
#include "work.h"
#include <sys/wait.h>
#include <unistd.h>
KEEP static void before_fork(void) {
    work(4 * UNIT);
    BARRIER();
}
KEEP static void before_exec(void) {
    work(4 * UNIT);
    BARRIER();
}
KEEP static void after_exec(void) {
    work(8 * UNIT);
    BARRIER();
}
int main(int argc, char **argv) {
    if (argc > 1) {
        after_exec();
        return 0;
    }
    before_fork();
    if (fork() == 0) {
        before_exec();
        execl(argv[0], argv[0], "again", (char *)0);
        _exit(1);
    }
    int status;
    wait(&status);
    return status != 0;
}
