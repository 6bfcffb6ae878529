/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What each key and click does. page_notes.c lists them for the user. */
#ifndef FLAMEGRIND_VIEWS_BROWSE_KEYS_H
#define FLAMEGRIND_VIEWS_BROWSE_KEYS_H

#include "views/browse/browser.h"

void handle_input(Browser *browser, Press input);

#endif
