# SPDX-License-Identifier: GPL-2.0-or-later
# One non-recursive build. The build tree mirrors an installation: bin/ and libexec/flamegrind/.

WARNINGS = -Wall -Wextra -Wshadow -Wstrict-prototypes $(WERROR)
AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)/annotate -DPKGLIBEXECDIR='"$(pkglibexecdir)"'
AM_CFLAGS = -std=c11 $(WARNINGS)
# A bundle keeps its libraries here. Unlike RUNPATH, RPATH also serves the libraries' libraries.
AM_LDFLAGS = -Wl,--as-needed,--disable-new-dtags,-rpath,'$$ORIGIN/../lib/flamegrind'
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
EXTRA_DIST = bootstrap
dist_doc_DATA = COPYING

include flamegrind/local.am
include annotate/local.am

# Tests and benchmarks use the configured Valgrind, wherever it is, and the commands just built.
IN_BUILD_TREE = VALGRIND_LIB="$(VALGRIND_SUPPORT_DIR)" PYTHONDONTWRITEBYTECODE=1 \
	PATH="$$PWD/bin:$$PWD/libexec/flamegrind:$$PATH:$(VALGRIND_BINDIR)"

# make check ONLY="WORD..." runs the tests whose names hold one of the words.
check-local: all
if EMULATED
	$(SHELL) $(srcdir)/tests/arm64/emulate "$(VALGRIND_ROOT)/.."
	words="$(ONLY)"; PYTHONDONTWRITEBYTECODE=1 python3 $(srcdir)/tests/run.py \
	  $${words:-$$(grep -v '^#' $(srcdir)/tests/arm64/emulated-tests)}
else
	$(IN_BUILD_TREE) python3 $(srcdir)/tests/run.py $(ONLY)
endif

.PHONY: bench
bench: all
	$(IN_BUILD_TREE) python3 $(srcdir)/tests/bench/run.py $(ONLY)

# The manual's pages link to each other and to their pictures, so docs/ is installed whole.
install-data-local:
	for file in $$(cd $(srcdir) && find docs -type f); do \
	  $(MKDIR_P) "$(DESTDIR)$(docdir)/$${file%/*}" && \
	  $(INSTALL_DATA) $(srcdir)/$$file "$(DESTDIR)$(docdir)/$$file" || exit; \
	done

uninstall-hook:
	rm -rf "$(DESTDIR)$(docdir)/docs" "$(DESTDIR)$(pkglibexecdir)"

AM_DISTCHECK_CONFIGURE_FLAGS = --with-valgrind=$(VALGRIND_ROOT)
DISTRIBUTED_WHOLE = docs tests .ci .clang-format .clang-tidy .flake8 .gitattributes .gitignore \
	debian/changelog debian/control debian/copyright debian/lintian-overrides debian/rules \
	debian/source

dist-hook:
	chmod -R u+w $(distdir)
	tar -C $(srcdir) -cf - --exclude=node_modules --exclude=__pycache__ --exclude=target \
	  --exclude=.deps --exclude=.dirstamp --exclude='*.o' $(DISTRIBUTED_WHOLE) | tar -C $(distdir) -xf -
