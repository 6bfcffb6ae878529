/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "tool/refusals.h"

#include "base/list.h"
#include "base/text.h"
#include "core/valgrind.h"

bool asks_for_nothing(const char *argument) {
    static const char *const options[] = {
        "--cacheuse=no",         "--simulate-wb=no",      "--simulate-hwpref=no",
        "--simulate-sectors=no", "--separate-callers=0",  "--separate-recs=1",
        "--skip-plt=yes",        "--skip-direct-rec=yes", "--mangle-names=yes",
        "--mangle-names=no",     "--compress-mangled=no", "--collect-jumps=no",
        "--trace-jump=no",       "--collect-bus=no",      "--collect-alloc=no",
        "--dump-bb=no",          "--dump-bbs=no",         "--dump-every-bb=0",
        "--ct-verbose=0"};
    for (size_t i = 0; i < COUNT_OF(options); i++)
        if (text_equal(argument, options[i])) return true;
    return false;
}

typedef struct Refusal {
    const char *reason;
    const char *names[12];
} Refusal;

static const Refusal refusals[] = {
    {"Flamegrind simulates only what --cache-sim=yes does; for prefetching, see --cycles=yes",
     {"--cacheuse", "--simulate-"}},
    {"Flamegrind always records whole stacks, and has fixed rules for recursion and stubs",
     {"--separate-callers", "--separate-recs", "--skip-plt", "--skip-direct-rec", "--pop-on-jump",
      "--fn-group", "--mangle-names", "--compress-mangled"}},
    {"Flamegrind always records control flow: see flamegrind_annotate --loops",
     {"--collect-jumps", "--trace-jump"}},
    {"Flamegrind counts no events of this kind", {"--collect-bus", "--collect-alloc"}},
    {"Flamegrind writes no block numbers", {"--dump-bb"}},
    {"Flamegrind does not dump by block count; use --timeline=yes or flamegrind_control dump",
     {"--dump-every-bb"}},
    {"only CodSpeed's own Valgrind has its estimate; give CodSpeed --cycle-estimation=false",
     {"--cycle-estimation"}},
    {"it is for debugging Callgrind itself", {"--ct-verbose", "--ct-vstart"}},
};

void refuse_callgrind_option(const char *argument) {
    for (size_t i = 0; i < COUNT_OF(refusals); i++)
        for (const char *const *name = refusals[i].names; *name; name++)
            if (text_starts(argument, *name)) VG_(fmsg_bad_option)
    (argument, "Leave this Callgrind option out: %s.\n", refusals[i].reason);
}
