/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What is wrong with a profile or the build behind it, and how to cure it. */
#ifndef FLAMEGRIND_ANALYSE_ADVICE_H
#define FLAMEGRIND_ANALYSE_ADVICE_H

#include "analyse/names.h"
#include "analyse/source.h"

/* The most important first. */
Sentences find_advice(const Selection *selection, Names *names, Sources *sources);

#endif
