/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Keeps vgdb from being seen by a program that is blocked in a system call.
 *
 * To get an answer from such a program, vgdb stops its threads with ptrace. The kernel restarts
 * most calls afterwards, but fails some with EINTR and cuts long transfers short. When a signal
 * does that, the core's handler takes over and the call never comes back here. So if it does come
 * back that way, and vgdb has sent something meanwhile, it is carried on: for the time that is left
 * of its timeout, or with the bytes that are left.
 *
 * A call that is carried on has other arguments in the guest's registers. They are put back when it
 * ends, or when a signal ends it. All but that last step runs without the core's lock. */
#include "core/internals.h"
#include "cpu/guest.h"

enum { ARGUMENTS = 6, MILLION = 1000000 };

/* Linux's numbers, which not every Valgrind's headers have. */
enum { CALL_IO_URING_ENTER = 426, CALL_EPOLL_PWAIT2 = 441 };
enum { SOCKET_LEVEL = 1, RECEIVE_TIMEOUT = 20, SEND_TIMEOUT = 21, IN_PROGRESS = 115 };
enum { READABLE = 1, WRITABLE = 4, MESSAGE_PEEK = 2, MESSAGE_WHOLE = 0x100 };

typedef enum Timeout { UNTIMED, MILLISECONDS, TIMESPEC, SOCKET_IN, SOCKET_OUT } Timeout;

/* The calls that signal(7) lists under "Interruption by stop signals", and their kin. */
typedef struct Rule {
    Word number;
    Timeout timeout;
    Int argument; /* that holds the timeout */
} Rule;

static const Rule rules[] = {
    {SYSCALL_EPOLL_WAIT, MILLISECONDS, 3},
    {__NR_epoll_pwait, MILLISECONDS, 3},
    {CALL_EPOLL_PWAIT2, TIMESPEC, 3},
    {__NR_rt_sigtimedwait, TIMESPEC, 2},
    {__NR_semop, UNTIMED, 0},
    {__NR_semtimedop, TIMESPEC, 3},
    {__NR_io_getevents, TIMESPEC, 4},
    {SYSCALL_IO_PGETEVENTS, TIMESPEC, 4},
    {CALL_IO_URING_ENTER, UNTIMED, 0},
    {__NR_accept, SOCKET_IN, 0},
    {__NR_accept4, SOCKET_IN, 0},
    {__NR_read, SOCKET_IN, 0},
    {__NR_readv, SOCKET_IN, 0},
    {__NR_recvfrom, SOCKET_IN, 0},
    {__NR_recvmsg, SOCKET_IN, 0},
    {__NR_recvmmsg, SOCKET_IN, 0},
    {__NR_connect, SOCKET_OUT, 0},
    {__NR_write, SOCKET_OUT, 0},
    {__NR_writev, SOCKET_OUT, 0},
    {__NR_sendto, SOCKET_OUT, 0},
    {__NR_sendmsg, SOCKET_OUT, 0},
    {__NR_sendmmsg, SOCKET_OUT, 0},
    {__NR_sendfile, SOCKET_OUT, 0},
};

/* How the file that the core shares with vgdb begins. */
typedef struct Channel {
    volatile Int written_by_vgdb, seen_by_valgrind;
} Channel;

typedef struct Call {
    Word number;
    Guest *guest;
    const void *mask;
    void *mask_after;
    Word mask_size;
    Int seen;       /* of the channel, when the last attempt began */
    uint64_t began; /* in ticks */

    Int kernel_thread; /* 0 once it has ended */
    UWord arguments[ARGUMENTS];
    Word done;       /* the bytes that have been transferred */
    Bool is_polling; /* so what the kernel returns is not the call's result */
} Call;

static const Channel *channel;
static Call *carried; /* for each thread */

UWord __real_vgModuleLocal_do_syscall_for_client_WRK(Word number, Guest *guest, const void *mask,
                                                     void *mask_after, Word mask_size);

static Bool was_disturbed(const Call *call) {
    return channel->written_by_vgdb != call->seen;
}

static void set_arguments(const Call *call, const UWord arguments[ARGUMENTS]) {
    for (Int i = 0; i < ARGUMENTS; i++) *guest_syscall_argument(call->guest, i) = arguments[i];
}

/* All but one whose register now holds the result. */
static void restore_arguments(const Call *call) {
    UWord result = *guest_syscall_result(call->guest);
    set_arguments(call, call->arguments);
    *guest_syscall_result(call->guest) = result;
}

static Word attempt(Call *call, Word number, const UWord arguments[ARGUMENTS]) {
    set_arguments(call, arguments);
    *guest_syscall_number(call->guest) = (UWord)call->number; /* as the core left it */
    call->seen = channel->seen_by_valgrind;
    __real_vgModuleLocal_do_syscall_for_client_WRK(number, call->guest, call->mask,
                                                   call->mask_after, call->mask_size);
    return (Word)*guest_syscall_result(call->guest);
}

static struct vki_timespec time_left(const Call *call, Long seconds, Long nanoseconds) {
    Long spent = (Long)host_microseconds(host_ticks() - call->began);
    seconds -= spent / MILLION;
    nanoseconds -= spent % MILLION * 1000;
    if (nanoseconds < 0) seconds--, nanoseconds += 1000L * MILLION;
    return seconds < 0 ? (struct vki_timespec){0} : (struct vki_timespec){seconds, nanoseconds};
}

/* A socket's timeout is not an argument, so what is left of it is spent in ppoll. Returns 0 if the
 * time is up, -EINTR if that was interrupted too, and anything else to go on. */
static Word await_socket(Call *call, Bool sends) {
    struct vki_timeval limit = {0};
    UInt size = sizeof limit;
    VG_(do_syscall)
    (__NR_getsockopt, call->arguments[0], SOCKET_LEVEL, sends ? SEND_TIMEOUT : RECEIVE_TIMEOUT,
     (UWord)&limit, (UWord)&size, 0, 0, 0);
    if (!limit.tv_sec && !limit.tv_usec) return 1;
    struct vki_pollfd socket = {(Int)call->arguments[0], sends ? WRITABLE : READABLE, 0};
    struct vki_timespec left = time_left(call, limit.tv_sec, limit.tv_usec * 1000);
    call->is_polling = True;
    Word ready = attempt(call, __NR_ppoll, (UWord[ARGUMENTS]){(UWord)&socket, 1, (UWord)&left});
    call->is_polling = False;
    return ready;
}

static Word repeat(Call *call, const Rule *rule) {
    UWord arguments[ARGUMENTS], *timeout = &arguments[rule->argument];
    __builtin_memcpy(arguments, call->arguments, sizeof arguments);
    struct vki_timespec left;
    if (rule->timeout == MILLISECONDS && (Int)*timeout > 0) {
        left = time_left(call, (Int)*timeout / 1000, (Int)*timeout % 1000 * (Long)MILLION);
        *timeout = (UWord)(left.tv_sec * 1000 + (left.tv_nsec + MILLION - 1) / MILLION);
    } else if (rule->timeout == TIMESPEC && *timeout) {
        const struct vki_timespec *whole = (const struct vki_timespec *)*timeout;
        left = time_left(call, whole->tv_sec, whole->tv_nsec);
        *timeout = (UWord)&left;
    } else if (rule->timeout == SOCKET_IN || rule->timeout == SOCKET_OUT) {
        Word ready = await_socket(call, rule->timeout == SOCKET_OUT);
        if (ready == 0) return call->number == __NR_connect ? -IN_PROGRESS : -VKI_EAGAIN;
        if (ready == -VKI_EINTR) return ready;
    }
    return attempt(call, call->number, arguments);
}

/* The buffers of a call that blocks until all are done, and the call that does one of them. */
typedef struct Transfer {
    Word number;
    UWord flags;
    const struct vki_iovec *pieces; /* NULL where the one piece is in the call's arguments */
    UWord count;
} Transfer;

static Transfer transfer_of(const Call *call) {
    const UWord *arguments = call->arguments;
    const struct vki_msghdr *message = (const struct vki_msghdr *)arguments[1];
    switch (call->number) {
    case __NR_write:
        return (Transfer){__NR_write, 0, NULL, 1};
    case __NR_writev:
        return (Transfer){__NR_write, 0, (const struct vki_iovec *)arguments[1], arguments[2]};
    case __NR_sendto:
        return (Transfer){__NR_sendto, arguments[3] | VKI_MSG_NOSIGNAL, NULL, 1};
    case __NR_sendmsg:
        return (Transfer){__NR_sendto, arguments[2] | VKI_MSG_NOSIGNAL, message->msg_iov,
                          message->msg_iovlen};
    case __NR_recvfrom:
        return (Transfer){__NR_recvfrom, arguments[3], NULL,
                          (arguments[3] & (MESSAGE_WHOLE | MESSAGE_PEEK)) == MESSAGE_WHOLE};
    default:
        return (Transfer){0};
    }
}

static Bool is_datagram(const Call *call) {
    Int type = VKI_SOCK_STREAM;
    UInt size = sizeof type;
    VG_(do_syscall)
    (__NR_getsockopt, call->arguments[0], SOCKET_LEVEL, VKI_SO_TYPE, (UWord)&type, (UWord)&size, 0,
     0, 0);
    return type != VKI_SOCK_STREAM;
}

static void transfer_the_rest(Call *call) {
    Transfer transfer = transfer_of(call);
    if (!transfer.count || is_datagram(call)) return;
    struct vki_iovec only = {(void *)call->arguments[1], call->arguments[2]};
    for (UWord i = 0, passed = 0; i < transfer.count; i++) {
        struct vki_iovec piece = transfer.pieces ? transfer.pieces[i] : only;
        for (passed += piece.iov_len; (UWord)call->done < passed;) {
            UWord size = passed - (UWord)call->done;
            UWord rest = (UWord)piece.iov_base + piece.iov_len - size;
            Word result =
                attempt(call, transfer.number,
                        (UWord[ARGUMENTS]){call->arguments[0], rest, size, transfer.flags});
            if (result > 0) call->done += result;
            Bool is_cut = result > 0 || result == -VKI_EINTR;
            if (result != (Word)size && !(is_cut && was_disturbed(call))) return;
        }
    }
}

static void carry_on(const Call *started, const Rule *rule) {
    Int kernel_thread = VG_(gettid)();
    Call *call = &carried[VG_(lwpid_to_vgtid)(kernel_thread)];
    *call = *started;
    call->kernel_thread = kernel_thread;
    for (Int i = 1; i < ARGUMENTS; i++)
        call->arguments[i] = *guest_syscall_argument(call->guest, i);
    Word result = (Word)*guest_syscall_result(call->guest);
    while (result == -VKI_EINTR && was_disturbed(call)) result = repeat(call, rule);
    if (result > 0 && was_disturbed(call)) {
        call->done = result;
        transfer_the_rest(call);
        result = call->done;
    }
    set_arguments(call, call->arguments);
    *guest_syscall_result(call->guest) = (UWord)result;
    call->kernel_thread = 0;
}

UWord __wrap_vgModuleLocal_do_syscall_for_client_WRK(Word number, Guest *guest, const void *mask,
                                                     void *mask_after, Word mask_size);
UWord __wrap_vgModuleLocal_do_syscall_for_client_WRK(Word number, Guest *guest, const void *mask,
                                                     void *mask_after, Word mask_size) {
    Int seen = channel ? channel->seen_by_valgrind : 0;
    uint64_t began = host_ticks();
    UWord first = *guest_syscall_argument(guest, 0); /* the result may take its place */
    UWord error =
        __real_vgModuleLocal_do_syscall_for_client_WRK(number, guest, mask, mask_after, mask_size);
    if (error || !channel || channel->written_by_vgdb == seen) return error;
    Call call = {number,    guest, mask,           mask_after,
                 mask_size, seen,  .began = began, .arguments = {first}};
    for (size_t i = 0; i < COUNT_OF(rules); i++)
        if (rules[i].number == number) carry_on(&call, &rules[i]);
    return 0;
}

/* The core would restart a call from its beginning, or give the last attempt's result alone. */
void __real_vgPlain_fixup_guest_state_after_syscall_interrupted(ThreadId tid, Addr ip,
                                                                SysRes result, Bool restart,
                                                                void *context);
void __wrap_vgPlain_fixup_guest_state_after_syscall_interrupted(ThreadId tid, Addr ip,
                                                                SysRes result, Bool restart,
                                                                void *context);
void __wrap_vgPlain_fixup_guest_state_after_syscall_interrupted(ThreadId tid, Addr ip,
                                                                SysRes result, Bool restart,
                                                                void *context) {
    Call *call = carried ? &carried[tid] : NULL;
    if (call && (!call->kernel_thread || call->kernel_thread != VG_(gettid)())) call = NULL;
    Addr next = VG_(get_IP)(tid);
    if (call) restore_arguments(call);
    __real_vgPlain_fixup_guest_state_after_syscall_interrupted(tid, ip, result, restart, context);
    if (!call) return;
    UWord *returned = guest_syscall_result(call->guest);
    if (VG_(get_IP)(tid) != next || call->is_polling) *returned = (UWord)-VKI_EINTR;
    if (call->done) *returned = (UWord)call->done + ((Word)*returned > 0 ? *returned : 0);
    guest_set_ip(call->guest, next);
    call->kernel_thread = 0;
}

/* The core maps nothing else this way. */
SysRes __real_vgPlain_am_shared_mmap_file_float_valgrind(SizeT length, UInt protection, Int fd,
                                                         Off64T offset);
SysRes __wrap_vgPlain_am_shared_mmap_file_float_valgrind(SizeT length, UInt protection, Int fd,
                                                         Off64T offset);
SysRes __wrap_vgPlain_am_shared_mmap_file_float_valgrind(SizeT length, UInt protection, Int fd,
                                                         Off64T offset) {
    SysRes mapped =
        __real_vgPlain_am_shared_mmap_file_float_valgrind(length, protection, fd, offset);
    if (sr_isError(mapped)) return mapped;
    if (!carried) carried = host_allocate(VG_N_THREADS * sizeof *carried);
    channel = (const Channel *)sr_Res(mapped);
    return mapped;
}
