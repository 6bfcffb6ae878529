/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "tool/log.h"

#include "tool/kernel.h"
#include "tool/run.h"

enum { STANDARD_ERROR = 2 };

static bool is_copy_of_pipe;

static bool is_pipe_on_standard_error(void) {
    struct vg_stat log, own;
    return !VG_(fstat)(VG_(log_output_sink).fd, &log) && !VG_(fstat)(STANDARD_ERROR, &own) &&
           log.dev == own.dev && log.ino == own.ino &&
           (VKI_S_ISFIFO(log.mode) || VKI_S_ISSOCK(log.mode));
}

void log_start(void) {
    is_copy_of_pipe = this_run.spool && is_pipe_on_standard_error();
}

static bool may_change_standard_error(UInt number, const UWord *arguments) {
    if (number == SYSCALL_DUP2 || number == __NR_dup3) return (Int)arguments[1] == STANDARD_ERROR;
    return (number == __NR_close && (Int)arguments[0] == STANDARD_ERROR) ||
           number == SYSCALL_CLOSE_RANGE;
}

void log_follow_standard_error(void) {
    if (!is_copy_of_pipe || run_ends_here() || is_pipe_on_standard_error()) return;
    VG_(close)(VG_(log_output_sink).fd);
    VG_(log_output_sink).fd = -1;
    is_copy_of_pipe = false;
}

void log_notice_result(UInt number, const UWord *arguments) {
    if (may_change_standard_error(number, arguments)) log_follow_standard_error();
}
