/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "tool/exec.h"

#include "base/text.h"
#include "core/internals.h"
#include "core/text.h"
#include "tool/dump.h"
#include "tool/run.h"

enum { LONGEST_COMMAND = 1000 };

/* Valid until the next call. */
static const char *command_of(const char *program, Address arguments) {
    static char command[LONGEST_COMMAND + 1];
    size_t length = 0;
    for (const Address *word; (word = host_peek(arguments, sizeof *word)) && *word;
         arguments += sizeof *word) {
        const char *text = program_text(*word);
        if (length && length < LONGEST_COMMAND) command[length++] = ' ';
        while (text && *text && length < LONGEST_COMMAND) command[length++] = *text++;
    }
    command[length] = '\0';
    return length ? command : program;
}

void exec_notice_syscall(UInt number, const UWord *arguments) {
    if (number != __NR_execve && number != __NR_execveat) return;
    const UWord *from_path = number == __NR_execve ? arguments : arguments + 1;
    const char *program = program_text(from_path[0]);
    if (!program) return;
    /* A search along PATH tries many that are not there. */
    if ((number == __NR_execve || program[0] == '/') &&
        sr_isError(VG_(stat)(program, &(struct vg_stat){0})))
        return;
    program = text_intern(program);
    const HChar **words = (const HChar **)host_peek(from_path[1], 2 * sizeof *words);
    bool is_followed = VG_(should_we_trace_this_child)(program, words);
    dump_before_exec(program, command_of(program, from_path[1]), is_followed);
    run_before_exec(is_followed);
}
