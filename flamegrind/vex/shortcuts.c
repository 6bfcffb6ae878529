/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Work of the core's that this tool does without. The linker's --wrap sends the core's calls here;
 * a core that was linked in some other way only does more work. */
#include "config.h"
#include "core/internals.h"

/* image/lines.h reads line tables later, for less, and also those that make the core abort. */
void __wrap_vgModuleLocal_read_debuginfo_dwarf3(void);
void __wrap_vgModuleLocal_read_debuginfo_dwarf3(void) {}

/* VEX checks its own work twice per translation, which takes a tenth of the time of one. */
void __real_sanityCheckIRSB(const IRSB *block, const HChar *caller, Bool is_flat, IRType word);
void __wrap_sanityCheckIRSB(const IRSB *block, const HChar *caller, Bool is_flat, IRType word);
void __wrap_sanityCheckIRSB(const IRSB *block, const HChar *caller, Bool is_flat, IRType word) {
    if (VG_(clo_sanity_level) > 1) __real_sanityCheckIRSB(block, caller, is_flat, word);
}

/* After instrumenting, VEX folds constants and drops dead code again. This tool adds neither. The
 * optimiser's own, earlier calls stay within its file, where --wrap does not reach, except after
 * link-time optimisation. */
IRSB *__real_cprop_BB(IRSB *block);
IRSB *__wrap_cprop_BB(IRSB *block);
IRSB *__wrap_cprop_BB(IRSB *block) {
    return CORE_IS_ONLY_LTO ? __real_cprop_BB(block) : block;
}

void __real_do_deadcode_BB(IRSB *block);
void __wrap_do_deadcode_BB(IRSB *block);
void __wrap_do_deadcode_BB(IRSB *block) {
    if (CORE_IS_ONLY_LTO) __real_do_deadcode_BB(block);
}
