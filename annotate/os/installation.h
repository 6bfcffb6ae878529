// SPDX-License-Identifier: GPL-2.0-or-later
// Where the tool and its Valgrind are. The commands live in ROOT/bin. The "libdir",
// ROOT/libexec/flamegrind, holds the tool beside Valgrind's launcher, vgdb and support files (links
// or copies). ROOT may be a build tree, and may move.
//
// A function that returns NULL has printed the cause and the cure on standard error. Strings are
// static.
#ifndef FLAMEGRIND_OS_INSTALLATION_H
#define FLAMEGRIND_OS_INSTALLATION_H

#include <stdbool.h>

// In the libdir. It holds only the `valgrind` of --as-callgrind.
#define STAND_IN_DIRECTORY "as-callgrind"

// The value for VALGRIND_LIB. It holds no space or colon, which would split LD_PRELOAD: if the
// libdir's name does, this is a private link to it.
const char *installation_libdir(void);

// Whether the libdir's Valgrind is still the version that the tool was linked with. If not, says
// that Flamegrind must be rebuilt. Starts one short child process.
bool installation_check_valgrind(void);

// The launcher to execv() with --tool=flamegrind. Checks its version, and sets VALGRIND_LIB in this
// process's environment; nothing else needs setting.
const char *installation_valgrind(void);

// That launcher's first arguments. Memcheck's settings of the last three, in a .valgrindrc, make
// the core refuse any tool that finds no errors.
#define FIRST_TOOL_OPTIONS                                                                         \
    "--tool=flamegrind", "-q", "--gen-suppressions=no", "--xml=no", "--xml-fd=-1"

// The vgdb to execv(). It needs no environment.
const char *installation_vgdb(void);

// Where ./bootstrap puts the C library's debug files for a user who cannot write to /usr/lib/debug.
// It need not exist. Prints nothing.
const char *installation_debug_directory(void);

// A value for TERMINFO_DIRS: the system's descriptions of terminals, then those that a bundle
// carries.
const char *installation_terminfo_directories(void);

// --doctor: checks the installation, prints findings and cures on standard output, and returns the
// exit status: 0 if programs can be profiled, else 2.
int installation_doctor(void);

#endif
