/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "tool/run.h"

#include "base/text.h"
#include "core/text.h"
#include "tool/kernel.h"
#include "tool/options.h"

RunState this_run;

static const struct Heirloom {
    const char *option;
    const char **text;
    int *number;
} heirlooms[] = {
    {"--run-id=", .text = &this_run.id},
    {"--run-name=", .text = &this_run.name},
    {"--run-began-in=", .text = &this_run.directory},
    {"--run-first-pid=", .number = &this_run.first_pid},
    {"--run-umask=", .number = &this_run.umask},
    {"--run-stem=", .text = &this_run.stem},
    {"--run-serial=", .number = &this_run.serial},
    {"--run-spool=", .number = &this_run.spool},
    {"--run-scribe=", .number = &this_run.scribe},
    {"--run-note=", .text = &this_run.launch_note},
};

bool run_parse_option(const char *argument) {
    for (const struct Heirloom *at = heirlooms; at < heirlooms + COUNT_OF(heirlooms); at++) {
        if (!text_starts(argument, at->option)) continue;
        const char *value = argument + text_length(at->option);
        if (!*value) VG_(fmsg_bad_option)(argument, "Give a value after the '='.\n");
        if (at->text) *at->text = value;
        if (at->number) *at->number = (int)VG_(strtoll10)(value, NULL);
        return true;
    }
    return false;
}

int hide_descriptor(int descriptor) {
    if (descriptor <= 0) return 0;
    if (descriptor >= VG_(fd_hard_limit)) return descriptor;
    long hidden = KERNEL(__NR_fcntl, descriptor, VKI_F_DUPFD_CLOEXEC, VG_(fd_hard_limit));
    VG_(close)(descriptor);
    return hidden < 0 ? 0 : (int)hidden;
}

bool run_start(void) {
    this_run.spool = hide_descriptor(this_run.spool);
    this_run.scribe = hide_descriptor(this_run.scribe);
    if (this_run.name) return false;
    this_run.first_pid = VG_(getpid)();
    this_run.umask = (int)KERNEL(__NR_umask, 0);
    KERNEL(__NR_umask, this_run.umask);
    this_run.directory = VG_(get_startup_wd)();
    if (!this_run.id) this_run.id = format_text("%d-%llx", VG_(getpid)(), (ULong)host_ticks());
    return true;
}

bool run_ends_here(void) {
    return VG_(getpid)() == this_run.first_pid;
}

/* Takes the place of the last option of its name, so that a chain of execs does not grow. */
static void pass_on(char *argument) {
    size_t length = text_span(argument, '=') + 1;
    XArray *arguments = VG_(args_for_valgrind);
    for (Word i = VG_(sizeXA)(arguments); i-- > VG_(args_for_valgrind_noexecpass);) {
        const char **earlier = VG_(indexXA)(arguments, i);
        if (VG_(strncmp)(*earlier, argument, length) != 0) continue;
        *earlier = text_intern(argument);
        VG_(free)(argument);
        return;
    }
    VG_(addToXA)(arguments, &argument);
}

void run_before_exec(bool is_followed) {
    RegWord flags = is_followed ? 0 : VKI_FD_CLOEXEC;
    if (this_run.spool) KERNEL(__NR_fcntl, this_run.spool, VKI_F_SETFD, flags);
    if (this_run.scribe) KERNEL(__NR_fcntl, this_run.scribe, VKI_F_SETFD, flags);
    if (!is_followed) return;
    /* It may have come from a .valgrindrc or a variable that the next program will not see. */
    pass_on(format_text("%s=%s", options.out_file_option, options.out_file));
    for (const struct Heirloom *at = heirlooms; at < heirlooms + COUNT_OF(heirlooms); at++) {
        if (at->number) pass_on(format_text("%s%d", at->option, *at->number));
        if (at->text && *at->text) pass_on(format_text("%s%s", at->option, *at->text));
    }
}
