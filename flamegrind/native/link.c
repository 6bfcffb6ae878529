/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "native/link.h"

void link_to(Emitter *it, uint8_t *jump, Address target) {
    const Fragment *known = fragment_find(target);
    bool closes_loop = it->slice_exit && target == it->draft->run.target;
    if (known) aim_jump(jump, far(known->code));
    if (known && !closes_loop) return;

    Exit *link = exit_new(closes_loop ? EXIT_BACK_LINK : EXIT_LINK, ASIDE_NOTHING);
    link->code = near(jump);
    link->target = target;
    if (closes_loop) it->slice_exit->link = link;
    if (!known) link_undo(link);
}

/* `jcc A; jmp B` becomes `jncc B; jmp A`. */
static void swap_ways(Exit *link, uint8_t *branch) {
    const uint8_t *other = jump_target(cache.hot.at);
    invert_branch(branch);
    aim_jump(branch, other);
    link->code = near(cache.hot.at);
    Exit *other_link = exit_at_stub(other);
    if (other_link && other_link->kind == EXIT_LINK) other_link->code = near(branch);
}

bool link_fall_through(Exit *link, const Fragment *latest) {
    uint8_t *last_jump = cache.hot.at - JUMP_SIZE;
    if (link->kind != EXIT_LINK || !latest || !latest->code) return false;
    /* Discarding a fragment overwrites its first bytes with a jump. */
    if (last_jump < (uint8_t *)far(latest->code) + JUMP_SIZE) return false;
    if (far(link->code) == last_jump && is_branch(last_jump)) swap_ways(link, last_jump);
    if (far(link->code) != cache.hot.at) return false;
    cache.hot.at = last_jump;
    exit_release(link);
    return true;
}

void link_complete(Exit *link, const Fragment *target) {
    aim_jump(far(link->code), far(target->code));
    if (link->kind == EXIT_LINK) exit_release(link);
}

void link_undo(const Exit *link) {
    aim_jump(far(link->code), exit_stub(link));
}
