/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What a stretch between Record and Stop leaves out. */
#ifndef FLAMEGRIND_ANALYSE_RECORDINGS_H
#define FLAMEGRIND_ANALYSE_RECORDINGS_H

#include "analyse/sentences.h"
#include "model/profile.h"

/* Whether all that was read was written during recordings, and so is not the whole of a run. */
bool is_only_recordings(const Profile *profile);

/* Says that a recording was cut, or lacks a child, unless what it lacks was read too. */
void advise_on_recordings(const Profile *profile, Sentences *advice);

#endif
