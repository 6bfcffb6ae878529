/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "tool/exec.h"

#include "core/internals.h"
#include "core/text.h"
#include "tool/dump.h"

static void before_exec(const char *program, const HChar **arguments) {
    /* A search along PATH tries many that are not there. */
    if (!program || (program[0] == '/' && sr_isError(VG_(stat)(program, &(struct vg_stat){0}))))
        return;
    if (!host_peek((Address)arguments, 2 * sizeof *arguments)) arguments = NULL;
    dump_before_exec(program, VG_(should_we_trace_this_child)(program, arguments));
}

void exec_notice_syscall(UInt number, const UWord *arguments) {
    if (number != __NR_execve && number != __NR_execveat) return;
    const UWord *from_path = number == __NR_execve ? arguments : arguments + 1;
    before_exec(program_text(from_path[0]), (const HChar **)from_path[1]);
}
