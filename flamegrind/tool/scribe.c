/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "tool/scribe.h"

#include "base/text.h"
#include "core/text.h"
#include "tool/children.h"
#include "tool/kernel.h"
#include "tool/run.h"

enum { LIMIT_FILE_SIZE = 1, LIMIT_PROCESSES = 6, NEW_MOUNTS_OR_USERS = 0x10020000 };
enum { SOCKET_OF_MESSAGES = 5, SOCKET_CLOSES_ON_EXEC = 02000000, SHUT_FOR_WRITING = 1 };
enum { GET_SUBREAPER = 37, WAIT_FOR_ANY_KIND = 0x40000000 };

/* Connections */

static bool read_all(int descriptor, void *into, size_t size) {
    for (Int got; size; into = (char *)into + got, size -= (size_t)got)
        if ((got = VG_(read)(descriptor, into, (Int)size)) <= 0) return false;
    return true;
}

/* With sendmsg or recvmsg. Returns the descriptor, or -1. */
static int exchange_descriptor(UWord call, int socket, int descriptor) {
    struct {
        struct vki_cmsghdr header;
        int descriptor;
    } rights = {{sizeof rights.header + sizeof(int), VKI_SOL_SOCKET, VKI_SCM_RIGHTS}, descriptor};
    char byte = 0;
    struct vki_msghdr message = {.msg_iov = &(struct vki_iovec){&byte, 1},
                                 .msg_iovlen = 1,
                                 .msg_control = &rights,
                                 .msg_controllen = sizeof rights};
    return KERNEL(call, socket, (RegWord)&message, 0) == 1 ? rights.descriptor : -1;
}

static bool make_pair(int kind, int ends[2]) {
    return !KERNEL(__NR_socketpair, VKI_AF_UNIX, kind | SOCKET_CLOSES_ON_EXEC, 0, (RegWord)ends);
}

long scribe_store(const Order *order, Fill *fill, void *data) {
    int ends[2];
    long answer = -VKI_EIO;
    if (!this_run.scribe || !make_pair(VKI_SOCK_STREAM, ends)) return answer;
    exchange_descriptor(__NR_sendmsg, this_run.scribe, ends[1]);
    VG_(close)(ends[1]);
    if (!host_write(ends[0], order, sizeof *order) && fill) fill(ends[0], data);
    KERNEL(__NR_shutdown, ends[0], SHUT_FOR_WRITING);
    read_all(ends[0], &answer, sizeof answer);
    VG_(close)(ends[0]);
    return answer;
}

/* The scribe's life */

/* A sender that is killed just stops, so the last line must be seen. */
static long copy_profile(int descriptor, void *connection) {
    static const char last_line[] = "\n#:end\n";
    enum { TAIL = sizeof last_line - 1, CHUNK = 1 << 16 };
    static char bytes[TAIL + CHUNK];
    VG_(memset)(bytes, 0, TAIL);
    long size = 0;
    for (Int got; (got = VG_(read)(*(int *)connection, bytes + TAIL, CHUNK)) > 0; size += got) {
        int error = host_write(descriptor, bytes + TAIL, (size_t)got);
        if (error) return -error;
        VG_(memmove)(bytes, bytes + got, TAIL);
    }
    return VG_(memcmp)(bytes, last_line, TAIL) == 0 ? size : -VKI_EIO;
}

static bool is_beside_first_profile(const char *path) {
    size_t length = (size_t)(VG_(strrchr)(this_run.name, '/') - this_run.name) + 1;
    return VG_(strncmp)(path, this_run.name, length) == 0 && !VG_(strchr)(path + length, '/');
}

static void serve(int connection) {
    static Order order;
    if (!read_all(connection, &order, sizeof order)) return;
    order.path[sizeof order.path - 1] = '\0';
    long answer =
        is_beside_first_profile(order.path) ? store(&order, copy_profile, &connection) : -VKI_EIO;
    host_write(connection, &answer, sizeof answer);
}

static void close_range(int first, int last) {
    if (first > last || KERNEL(SYSCALL_CLOSE_RANGE, first, last) == 0) return;
    for (int descriptor = first; descriptor <= last; descriptor++) VG_(close)(descriptor);
}

/* It holds nothing of the program's: no pipe, lock, terminal or directory. As everywhere in the
 * tool, signals are blocked. */
static _Noreturn void be_scribe(int socket) {
    struct vki_rlimit limit;
    VG_(getrlimit)(VKI_RLIMIT_NOFILE, &limit);
    int spool = this_run.spool ? this_run.spool : socket;
    int low = spool < socket ? spool : socket, high = spool < socket ? socket : spool;
    close_range(0, low - 1);
    close_range(low + 1, high - 1);
    close_range(high + 1, (int)limit.rlim_cur - 1);
    KERNEL(__NR_prctl, VKI_PR_SET_NAME, (RegWord) "profile-scribe");
    KERNEL(__NR_setsid);
    KERNEL(__NR_chdir, (RegWord) "/");
    for (int connection; (connection = exchange_descriptor(__NR_recvmsg, socket, -1)) >= 0;) {
        serve(connection);
        VG_(close)(connection);
    }
    for (;;) KERNEL(__NR_exit_group, 0);
}

/* A child that is cloned with no exit signal is hidden from wait(). The scribe is its orphan, so
 * that a later program does not inherit it, unless orphans would come back to this process. */
static void start_scribe(void) {
    int ends[2], reaps_orphans = 0;
    if (!make_pair(SOCKET_OF_MESSAGES, ends)) return;
    KERNEL(__NR_prctl, GET_SUBREAPER, (RegWord)&reaps_orphans);
    reaps_orphans |= VG_(getpid)() == 1;
    long child = KERNEL(__NR_clone, 0);
    if (child == 0) {
        if (reaps_orphans || KERNEL(__NR_clone, 0) == 0) be_scribe(ends[0]);
        KERNEL(__NR_exit_group, 0);
    }
    if (child > 0 && !reaps_orphans) KERNEL(__NR_wait4, child, 0, WAIT_FOR_ANY_KIND);
    children_reset_clock();
    VG_(close)(ends[0]);
    this_run.scribe = hide_descriptor(ends[1]);
}

/* What calls for one */

/* After a limit on processes, it would be too late to fork. */
static bool lowers_limit(UWord resource, Address wanted) {
    const struct vki_rlimit *limit = host_peek(wanted, sizeof *limit);
    struct vki_rlimit now;
    bool matters = (Int)resource == LIMIT_FILE_SIZE || (Int)resource == LIMIT_PROCESSES;
    return matters && limit && !VG_(getrlimit)((Int)resource, &now) &&
           limit->rlim_cur < now.rlim_cur;
}

static bool changes_id(UWord wanted, Int now) {
    return (Int)wanted != -1 && (Int)wanted != now;
}

static bool gives_up_rights(UInt number, const UWord *arguments) {
    switch (number) {
    case __NR_setrlimit:
        return lowers_limit(arguments[0], arguments[1]);
    case __NR_prlimit64:
        return lowers_limit(arguments[1], arguments[2]);
    case __NR_setuid:
    case __NR_setfsuid:
        return changes_id(arguments[0], VG_(geteuid)());
    case __NR_setreuid:
    case __NR_setresuid:
        return changes_id(arguments[1], VG_(geteuid)());
    case __NR_setgid:
    case __NR_setfsgid:
        return changes_id(arguments[0], VG_(getegid)());
    case __NR_setregid:
    case __NR_setresgid:
        return changes_id(arguments[1], VG_(getegid)());
    case __NR_clone:
    case __NR_unshare:
        return arguments[0] & NEW_MOUNTS_OR_USERS;
    case __NR_setgroups:
    case __NR_capset:
    case __NR_chroot:
    case __NR_pivot_root:
    case __NR_setns:
    case SYSCALL_LANDLOCK_RESTRICT_SELF:
        return true;
    default:
        return false;
    }
}

/* As another user or in another root, the core could neither open its pipes to vgdb nor remove
 * them, and a followed exec would find them in its way and give up. */
static void close_vgdb_pipes(UInt number, const UWord *arguments) {
    bool sets_user = number == __NR_setuid || number == __NR_setreuid || number == __NR_setresuid;
    bool leaves = number == __NR_chroot || (sets_user && changes_id(arguments[0], 0));
    if (leaves && VG_(geteuid)() == 0 && !remote_connected()) remote_close();
}

void scribe_notice_syscall(UInt number, const UWord *arguments) {
    close_vgdb_pipes(number, arguments);
    if (!this_run.scribe && gives_up_rights(number, arguments)) start_scribe();
}
