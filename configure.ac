# SPDX-License-Identifier: GPL-2.0-or-later
AC_PREREQ([2.69])
AC_INIT([Flamegrind], [0.1.0], [], [flamegrind])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIR([m4])
AC_CONFIG_SRCDIR([docs/format.md])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([foreign subdir-objects tar-ustar -Wall])
AM_SILENT_RULES([yes])

AC_CANONICAL_HOST
FLAMEGRIND_CPU

AC_CHECK_TOOLS([CC], [gcc cc clang])
AS_IF([test -z "$CC"], [AC_MSG_ERROR([no C compiler. Install the packages gcc and libc6-dev.])])
AC_PROG_CC
AM_PROG_AR
AC_PROG_RANLIB

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat compiler warnings as errors])])
AS_IF([test "$enable_werror" = yes], [WERROR=-Werror])
AC_SUBST([WERROR])

FLAMEGRIND_VALGRIND

# FLAMEGRIND_LIBRARY(LIBRARY, FUNCTION, HEADER, PACKAGE)
AC_DEFUN([FLAMEGRIND_LIBRARY], [
found=no
AC_CHECK_HEADER([$3], [AC_CHECK_LIB([$1], [$2], [found=yes])])
AS_IF([test $found = no], [missing_packages="$missing_packages $4"])
])
missing_packages=
FLAMEGRIND_LIBRARY([dw], [dwfl_begin], [elfutils/libdwfl.h], [libdw-dev])
FLAMEGRIND_LIBRARY([elf], [elf_begin], [gelf.h], [libelf-dev])
FLAMEGRIND_LIBRARY([z], [gzopen], [zlib.h], [zlib1g-dev])
FLAMEGRIND_LIBRARY([iberty], [cplus_demangle], [libiberty/demangle.h], [libiberty-dev])
FLAMEGRIND_LIBRARY([ncursesw], [alloc_pair], [curses.h], [libncurses-dev])
FLAMEGRIND_LIBRARY([debuginfod], [debuginfod_begin], [elfutils/debuginfod.h], [libdebuginfod-dev])
FLAMEGRIND_LIBRARY([microhttpd], [MHD_start_daemon], [microhttpd.h], [libmicrohttpd-dev])
AS_IF([test -n "$missing_packages"], [AC_MSG_ERROR([libraries are missing. Install them with
  sudo apt-get install$missing_packages
or run ./bootstrap, which needs no root.])])
AC_SUBST([COMMAND_LIBS], ["-ldw -lelf -lz -liberty -lncursesw -ltinfo -lm"])
AC_SUBST([HTTP_CFLAGS], [])
AC_SUBST([HTTP_LIBS], [-lmicrohttpd])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
