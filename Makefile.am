# SPDX-License-Identifier: GPL-2.0-or-later
# One non-recursive build. The build tree mirrors an installation: bin/ and libexec/flamegrind/.

WARNINGS = -Wall -Wextra -Wshadow -Wstrict-prototypes $(WERROR)
AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)/annotate -DPKGLIBEXECDIR='"$(pkglibexecdir)"'
AM_CFLAGS = -std=c11 $(WARNINGS)
ARFLAGS = cr
LDADD = annotate/libannotate.a $(COMMAND_LIBS)

bin_PROGRAMS =
check_PROGRAMS =
noinst_LIBRARIES = annotate/libannotate.a
annotate_libannotate_a_SOURCES =
nodist_annotate_libannotate_a_SOURCES =
dist_man_MANS =
BUILT_SOURCES =
CLEANFILES =
EXTRA_DIST =

include flamegrind/local.am
include annotate/local.am
include annotate/pictures/local.am
include annotate/sample/local.am
include annotate/control/local.am
include annotate/install/local.am

# Tests and benchmarks use the configured Valgrind, wherever it is, and the commands just built.
IN_BUILD_TREE = VALGRIND_LIB="$(VALGRIND_SUPPORT_DIR)" PYTHONDONTWRITEBYTECODE=1 \
	PATH="$$PWD/bin:$$PWD/libexec/flamegrind:$$PATH:$(VALGRIND_BINDIR)"

# make check ONLY="WORD..." runs the tests whose names hold one of the words.
check-local: all
	$(IN_BUILD_TREE) python3 $(srcdir)/tests/run.py $(ONLY)

.PHONY: bench
bench: all
	$(IN_BUILD_TREE) python3 $(srcdir)/tests/bench/run.py $(ONLY)
