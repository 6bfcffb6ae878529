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

static bool is_within_reach(const char *path) {
    return !sr_isError(VG_(stat)(path, &(struct vg_stat){0}));
}

/* Following starts Valgrind afresh, and the core ends the program if that fails: in another root,
 * or as a user who cannot enter Valgrind's directory. The core asks its option again after us. */
static bool can_follow(const char *program, const HChar **words) {
    static bool is_suspended;
    if (is_suspended) VG_(clo_trace_children) = True;
    is_suspended = false;
    if (!VG_(should_we_trace_this_child)(program, words)) return false;
    char *tool = format_text("%s/.", VG_(libdir));
    const char *launcher = VG_(name_of_launcher);
    is_suspended = !is_within_reach(tool) || (launcher && !is_within_reach(launcher));
    VG_(free)(tool);
    if (!is_suspended) return true;
    VG_(umsg)
    ("%s is not profiled: this process can no longer reach Valgrind or %s.\n", program,
     VG_(libdir));
    VG_(umsg)("Install both where its user can read them, and inside any new root.\n");
    VG_(clo_trace_children) = False;
    return false;
}

void exec_notice_syscall(UInt number, const UWord *arguments) {
    if (number != __NR_execve && number != __NR_execveat) return;
    const UWord *from_path = number == __NR_execve ? arguments : arguments + 1;
    const char *program = program_text(from_path[0]);
    if (!program) return;
    /* A search along PATH tries many that are not there. */
    if ((number == __NR_execve || program[0] == '/') && !is_within_reach(program)) return;
    program = text_intern(program);
    const HChar **words = (const HChar **)host_peek(from_path[1], 2 * sizeof *words);
    bool is_followed = can_follow(program, words);
    dump_before_exec(program, command_of(program, from_path[1]), is_followed);
    run_before_exec(is_followed);
}
