// SPDX-License-Identifier: GPL-2.0-or-later
// --doctor: each check tries the real thing, and says how to mend what fails.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "config.h"
#include "os/installation.h"
#include "os/process.h"
#include "os/tracing.h"

#define OK "ok      "
#define NOTE "note    "
#define BROKEN "broken  "
#define MORE "        "

static void name_engine(const char *launcher, const char *libdir) {
    const char *command[] = {launcher, FIRST_TOOL_OPTIONS, "--flamegrind-out-file=/dev/stdout",
                             "/bin/true", NULL};
    int status;
    char *profile =
        process_output((Program){command, .variable = "VALGRIND_LIB", .value = libdir}, &status);
    if (profile && strstr(profile, "\n#:note engine native\n"))
        puts(OK "the engine is native");
    else
        puts(NOTE "the engine is vex, which is several times slower than native");
    free(profile);
}

static bool records_a_profile(const char *launcher, const char *libdir) {
    const char *command[] = {launcher, FIRST_TOOL_OPTIONS, "--flamegrind-out-file=/dev/null",
                             "/bin/true", NULL};
    char complaint[PROCESS_LINE_SIZE];
    Program trial = {command, .variable = "VALGRIND_LIB", .value = libdir};
    if (process_first_line(trial, complaint)) {
        puts(OK "a trial run of /bin/true works");
        // Valgrind 3.18.1 warns of rseq, a system call that the C library can do without.
        if (*complaint) printf(NOTE "Valgrind went on after saying: %s\n", complaint);
        name_engine(launcher, libdir);
        return true;
    }
    printf(BROKEN "a trial run of /bin/true fails: %s\n", complaint);
    puts(MORE "Check TMPDIR, VALGRIND_OPTS and ~/.valgrindrc, or install Flamegrind again.");
    return false;
}

static bool valgrind_on_path_has(const char *tool_option, char version[PROCESS_LINE_SIZE]) {
    const char *command[] = {"valgrind", "--command-line-only=yes", tool_option, "--version", NULL};
    return process_first_line((Program){.words = command}, version);
}

static void check_plain_valgrind(const char *libdir) {
    char tool[PROCESS_LINE_SIZE];
    char core[PROCESS_LINE_SIZE];
    bool has_valgrind = valgrind_on_path_has("--tool=none", core);
    bool has_tool = valgrind_on_path_has("--tool=flamegrind", tool);
    if (has_tool && strcmp(tool, core) == 0) {
        puts(OK "valgrind --tool=flamegrind works");
        return;
    }
    if (has_tool)
        printf(NOTE "valgrind --tool=flamegrind finds a tool for %s beside %s\n", tool, core);
    else
        puts(NOTE "valgrind --tool=flamegrind does not find the tool; flamegrind ./app does");
    puts(MORE "Add to your shell's profile:");
    if (!has_valgrind) printf(MORE "  export PATH=\"$PATH:%s\"\n", libdir);
    puts(MORE "  export VALGRIND_LIB=\"$(flamegrind --libdir)\"");
}

static void check_optional(const char *program, const char *option, const char *purpose,
                           const char *package) {
    char version[PROCESS_LINE_SIZE];
    if (process_first_line((Program){.words = (const char *[]){program, option, NULL}}, version))
        printf(OK "%s is there for %s\n", program, purpose);
    else
        printf(NOTE "%s needs %s: install the package %s\n", purpose, program, package);
}

static void check_ptrace(void) {
    FILE *setting = fopen("/proc/sys/kernel/yama/ptrace_scope", "r");
    int scope = setting ? getc(setting) - '0' : 0;
    if (setting) fclose(setting);
    const char *missing = tracing_lacks();
    if (missing)
        printf(NOTE "--sample and --attach need %s, which this system (WSL 1?) lacks\n", missing);
    else if (scope <= 0 || (scope < 3 && geteuid() == 0))
        puts(OK "Yama does not restrict --attach");
    else if (scope == 1)
        puts(NOTE "kernel.yama.ptrace_scope is 1, which forbids --attach: use --sample");
    else
        printf(NOTE "kernel.yama.ptrace_scope is %d, which forbids --attach and --sample\n", scope);
}

static bool check_tool(void) {
    const char *launcher = installation_valgrind();
    if (!launcher) {
        puts(BROKEN "the tool cannot run, for the reason above");
        return false;
    }
    const char *libdir = installation_libdir();
    printf(OK "the tool is in %s\n", libdir);
    printf(OK "Valgrind is %s, as when the tool was built\n", VALGRIND_VERSION);
    return records_a_profile(launcher, libdir);
}

int installation_doctor(void) {
    setvbuf(stdout, NULL, _IOLBF, 0);
    puts(PACKAGE_STRING);
    // First, while VALGRIND_LIB is still the user's.
    const char *libdir = installation_libdir();
    if (libdir) check_plain_valgrind(libdir);
    bool works = libdir && check_tool();
    check_optional("objdump", "--version", "--disasm", "binutils");
    check_optional("dot", "-V", "drawing --dot graphs", "graphviz");
    check_ptrace();
    puts(works ? "Ready to profile." : "Flamegrind cannot profile until this is mended.");
    return works ? 0 : 2;
}
