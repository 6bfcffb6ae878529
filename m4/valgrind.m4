# SPDX-License-Identifier: GPL-2.0-or-later
# FLAMEGRIND_VALGRIND finds the Valgrind to link the tool with. Paths come from the layout on disk,
# since valgrind.pc is wrong for a package that was unpacked elsewhere and for a source tree.

# FLAMEGRIND_FIRST(VARIABLE, FILE, DIRECTORIES, WHAT): the first directory that holds FILE.
AC_DEFUN([FLAMEGRIND_FIRST], [
$1=
for candidate in $3; do
  if test -f "$candidate/$2"; then $1=$candidate; break; fi
done
AS_IF([test -z "$$1"], [AC_MSG_ERROR([$valgrind_root lacks Valgrind's $4 ($2).
Install the package valgrind (Fedora: also valgrind-devel and valgrind-tools-devel), name
another with --with-valgrind=DIR, or run ./bootstrap, which needs no root.])])
])

# FLAMEGRIND_CPU sets CPU to Valgrind's name for the processor, which is also its folder's.
AC_DEFUN([FLAMEGRIND_CPU], [
AS_CASE([$host], [x86_64-*linux*], [CPU=amd64], [aarch64-*linux*], [CPU=arm64],
  [AC_MSG_ERROR([Flamegrind runs on x86-64 and arm64 Linux only, not on $host.])])
AC_SUBST([CPU])
AC_DEFINE_UNQUOTED([VALGRIND_PLATFORM], ["$CPU-linux"], [How the names of Valgrind's files end.])
AM_CONDITIONAL([AMD64], [test $CPU = amd64])
AM_CONDITIONAL([EMULATED], [test $host_cpu != $build_cpu])
])

AC_DEFUN([FLAMEGRIND_VALGRIND], [
AC_ARG_WITH([valgrind],
  [AS_HELP_STRING([--with-valgrind=DIR],
    [Valgrind's install prefix or built source tree @<:@default: that of valgrind on PATH@:>@])],
  [], [with_valgrind=yes])
AS_CASE([$with_valgrind],
  [no], [AC_MSG_ERROR([Flamegrind is a Valgrind tool and cannot be built without it.])],
  [yes], [
    with_valgrind=/usr
    valgrind_on_path=$(command -v valgrind)
    for candidate in "$(readlink -f "$valgrind_on_path")" "$valgrind_on_path"; do
      test -d "${candidate%/*/*}/include/valgrind" && with_valgrind=${candidate%/*/*}
    done])
valgrind_root=$(cd "$with_valgrind" 2>/dev/null && pwd) ||
  AC_MSG_ERROR([--with-valgrind: $with_valgrind is not a directory.])
AS_CASE([$valgrind_root], [*" "*], [AC_MSG_ERROR([make cannot use "$valgrind_root".
Give --with-valgrind a symbolic link to it whose path has no space.])])

r=$valgrind_root
valgrind_libdirs="$r/lib/$host_cpu-linux-gnu $r/lib64 $r/lib"
valgrind_archives="$r/lib/$host_cpu-linux-gnu/valgrind $r/lib64/valgrind $r/lib/valgrind"
FLAMEGRIND_FIRST([valgrind_bin], [valgrind], [$r/bin $r/coregrind], [launcher])
FLAMEGRIND_FIRST([valgrind_include], [pub_tool_tooliface.h], [$r/include/valgrind $r/include],
  [tool headers])
FLAMEGRIND_FIRST([vex_include], [libvex.h], [$valgrind_include $r/VEX/pub], [tool headers])
FLAMEGRIND_FIRST([valgrind_lib], [libcoregrind-$CPU-linux.a], [$valgrind_archives $r/coregrind],
  [static libraries])
FLAMEGRIND_FIRST([vex_lib], [libvex-$CPU-linux.a], [$valgrind_lib $r/VEX], [static libraries])
FLAMEGRIND_FIRST([VALGRIND_SUPPORT_DIR], [vgpreload_core-$CPU-linux.so],
  [$r/libexec/valgrind $valgrind_archives $r/.in_place], [support files])

# Debian's valgrind is a script that changes the program's environment and allocator.
VALGRIND=$valgrind_bin/valgrind
test -f "$VALGRIND.bin" && VALGRIND=$VALGRIND.bin

AC_MSG_CHECKING([for Valgrind])
if test $host_cpu != $build_cpu; then
  FLAMEGRIND_FIRST([valgrind_pc], [pkgconfig/valgrind.pc], [$valgrind_libdirs], [description])
  valgrind_version=$(sed -n 's/^Version: //p' "$valgrind_pc/pkgconfig/valgrind.pc")
else
  valgrind_version=$(VALGRIND_LIB=$VALGRIND_SUPPORT_DIR "$VALGRIND" --command-line-only=yes \
    --tool=none --version) || AC_MSG_ERROR([$VALGRIND does not run. Install valgrind again.])
fi
valgrind_version=${valgrind_version#valgrind-}
AC_MSG_RESULT([$valgrind_version in $valgrind_root])
AS_VERSION_COMPARE([$valgrind_version], [3.18],
  [AC_MSG_ERROR([Valgrind $valgrind_version is too old. Name 3.18 or later with --with-valgrind.])])
AC_DEFINE_UNQUOTED([VALGRIND_VERSION], ["$valgrind_version"],
  [The Valgrind that the tool is linked with.])

VALGRIND_LOAD_ADDRESS=0x58000000
for candidate in $valgrind_libdirs $r; do
  for file in "$candidate/pkgconfig/valgrind.pc" "$candidate/valgrind.pc"; do
    test -f "$file" && VALGRIND_LOAD_ADDRESS=$(sed -n 's/^valt_load_address=//p' "$file")
  done
done

VALGRIND_CPPFLAGS="-isystem $valgrind_include"
test "$vex_include" = "$valgrind_include" ||
  VALGRIND_CPPFLAGS="$VALGRIND_CPPFLAGS -isystem $vex_include"
VALGRIND_ARCHIVES="$valgrind_lib/libcoregrind-$CPU-linux.a $vex_lib/libvex-$CPU-linux.a"
VALGRIND_LIBS="$VALGRIND_ARCHIVES -lgcc"
test -f "$valgrind_lib/libgcc-sup-$CPU-linux.a" &&
  VALGRIND_LIBS="$VALGRIND_LIBS $valgrind_lib/libgcc-sup-$CPU-linux.a"

# Link-time optimisation resolves some of the core's calls behind the back of the linker's --wrap.
# Most such archives hold ordinary code as well, which -fno-lto picks.
core_is_only_lto=0
VALGRIND_LDFLAGS=-fno-lto
if grep -q __gnu_lto_slim $VALGRIND_ARCHIVES; then core_is_only_lto=1 VALGRIND_LDFLAGS=; fi
AC_DEFINE_UNQUOTED([CORE_IS_ONLY_LTO], [$core_is_only_lto],
  [1 if the linker may not wrap the calls within Valgrind's core.])

AC_SUBST([VALGRIND])
AC_SUBST([VALGRIND_LDFLAGS])
AC_SUBST([VGDB], [$valgrind_bin/vgdb])
AC_SUBST([VALGRIND_ROOT], [$valgrind_root])
AC_SUBST([VALGRIND_BINDIR], [$valgrind_bin])
AC_SUBST([VALGRIND_SUPPORT_DIR])
AC_SUBST([VALGRIND_CPPFLAGS])
AC_SUBST([VALGRIND_ARCHIVES])
AC_SUBST([VALGRIND_LIBS])
AC_SUBST([VALGRIND_LOAD_ADDRESS])
])
