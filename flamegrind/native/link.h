/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Links: the direct jumps and calls from one fragment to another. Until its target has a fragment,
 * a link leads to C. The target of the newest link is often the next to get one. That fragment then
 * takes the link's place, and no jump is left. */
#ifndef FLAMEGRIND_LINK_H
#define FLAMEGRIND_LINK_H

#include "native/emitter.h"

/* These aim a jump, or a call from a frame in SCRATCH, that was just put. */
void link_jump(Emitter *it, uint8_t *jump, Address target);
void link_call(Emitter *it, uint8_t *call, Address target);

/* The next hot code will be the link's target. If the link is among the last two jumps of `latest`,
 * removes it, so that control falls through, and returns true. */
bool link_fall_through(Exit *link, const Fragment *latest);

/* Control reaches the fragment by this link, or with NULL in some other way. */
void link_note_arrival(const Exit *link, Fragment *target);
void link_complete(Exit *link, const Fragment *target);
/* For an EXIT_BACK_LINK: the loop's next turn comes to C. */
void link_undo(const Exit *link);

#endif
