/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What is wrong with a profile or the build behind it, and how to cure it. */
#ifndef FLAMEGRIND_ANALYSE_ADVICE_H
#define FLAMEGRIND_ANALYSE_ADVICE_H

#include "analyse/names.h"
#include "analyse/source.h"

typedef ARRAY(char *) Advice;

/* Sentences, the most important first. */
Advice find_advice(const Profile *profile, Names *names, Sources *sources);
void advice_free(Advice *advice);

/* Adds a sentence if the run spent more time blocked than working, saying where. */
void advise_on_waiting(const Profile *profile, Names *names, Advice *advice);

#endif
