/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "report/warnings.h"

#include "analyse/advice.h"
#include "analyse/caveats.h"
#include "analyse/recordings.h"

Sentences report_warnings(const Report *report, WarningKinds kinds) {
    Sentences warnings = kinds & WARN_OF_FIGURES ? find_caveats(report->selection) : (Sentences){0};
    if (kinds & WARN_OF_RUN) {
        advise_on_recordings(report->profile, &warnings);
        Sentences advice = find_advice(report->selection, report->names, report->sources);
        array_each(sentence, &advice) array_push(&warnings, *sentence);
        array_free(&advice);
    }
    return warnings;
}
