/* Work after a failed exec, and in children started by vfork and posix_spawn, and after an exec. */
#include "work.h"
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>
extern char **environ;
KEEP static void first(void) {
    work(2 * UNIT);
    BARRIER();
}
KEEP static void after_failure(void) {
    work(2 * UNIT);
    BARRIER();
}
KEEP static void child(void) {
    work(2 * UNIT);
    BARRIER();
}
int main(int argc, char **argv) {
    char *again[] = {argv[0], "again", 0};
    if (argc > 1) {
        child();
        return 0;
    }
    first();
    execv("/no/such/program", again);
    execv("/etc/passwd", again);
    after_failure();
    pid_t pid = vfork();
    if (pid == 0) {
        execv(argv[0], again);
        _exit(1);
    }
    waitpid(pid, 0, 0);
    posix_spawn(&pid, argv[0], 0, 0, again, environ);
    waitpid(pid, 0, 0);
    execv(argv[0], again);
    return 1;
}
