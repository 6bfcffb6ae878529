AC_PREREQ([2.69])
AC_INIT([Flamegrind], [0.1.0], [], [flamegrind])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_SRCDIR([docs/format.md])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([foreign subdir-objects tar-ustar -Wall])
AM_SILENT_RULES([yes])

AC_PROG_CC
AM_PROG_AR
AC_PROG_RANLIB
AC_PROG_LN_S
PKG_PROG_PKG_CONFIG

AC_ARG_WITH([valgrind], [AS_HELP_STRING([--with-valgrind=DIR], [Valgrind's install prefix])],
  [], [with_valgrind=/usr])
VALGRIND=$with_valgrind/bin/valgrind
VALGRIND_CPPFLAGS="-isystem $with_valgrind/include/valgrind"
VALGRIND_SUPPORT_DIR=$with_valgrind/libexec/valgrind
for dir in lib/x86_64-linux-gnu lib; do
  test -d "$with_valgrind/$dir/valgrind" && break
done
VALGRIND_LIBS="-L$with_valgrind/$dir/valgrind -lcoregrind-amd64-linux -lvex-amd64-linux -lgcc -lgcc-sup-amd64-linux"
VALGRIND_LOAD_ADDRESS=0x58000000
AC_SUBST([VALGRIND])
AC_SUBST([VALGRIND_CPPFLAGS])
AC_SUBST([VALGRIND_SUPPORT_DIR])
AC_SUBST([VALGRIND_LIBS])
AC_SUBST([VALGRIND_LOAD_ADDRESS])

PKG_CHECK_MODULES([COMMAND], [libdw libelf zlib])
COMMAND_LIBS="$COMMAND_LIBS -liberty -lm"
PKG_CHECK_MODULES([HTTP], [libmicrohttpd])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
