# One non-recursive build. The build tree mirrors an installation: bin/ and libexec/flamegrind/.

WARNINGS = -Wall -Wextra -Wshadow -Wstrict-prototypes
AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)/annotate $(COMMAND_CFLAGS)
AM_CFLAGS = -std=c11 $(WARNINGS)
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

all-local:
	$(AM_V_at)$(MKDIR_P) libexec/flamegrind
	$(AM_V_at)for file in $(VALGRIND_SUPPORT_DIR)/*; do ln -sf "$$file" libexec/flamegrind/; done

check-local:
	python3 $(srcdir)/tests/run.py
