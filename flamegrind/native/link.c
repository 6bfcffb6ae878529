/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "native/link.h"

#include "native/returns.h"

static void aim(const Exit *link, const Fragment *target) {
    const uint8_t *code = far(target->code);
    if (link->is_call && target->has_call_entry) {
        code -= CALL_ENTRY_SIZE;
    } else if (link->is_call) {
        const uint8_t *entry = cache.side.at;
        put_call_entry(&cache.side, SCRATCH);
        put_jump(&cache.side, code);
        code = entry;
    }
    aim_jump(far(link->code), code);
}

void link_note_arrival(const Exit *link, Fragment *target) {
    bool falls = link && link->falls;
    target->is_joined |= !falls || target->is_fallen_into;
    target->is_fallen_into |= falls;
}

static void add_link(Emitter *it, Exit wanted) {
    Fragment *known = fragment_find(wanted.target);
    bool closes_loop = it->slice_exit && wanted.target == it->draft->run.target;
    if (known) link_note_arrival(&wanted, known);
    if (known) aim(&wanted, known);
    if (known && !closes_loop) return;

    wanted.kind = closes_loop ? EXIT_BACK_LINK : EXIT_LINK;
    Exit *link = it->last_link = exit_new(wanted.kind, ASIDE_NOTHING);
    *link = wanted;
    if (closes_loop) it->slice_exit->link = link;
    if (!known) link_undo(link);
}

void link_jump(Emitter *it, uint8_t *jump, Address target) {
    add_link(it,
             (Exit){.falls = target == it->draft->run.end, .code = near(jump), .target = target});
}

void link_call(Emitter *it, uint8_t *call, Address target) {
    add_link(it, (Exit){.is_call = true, .code = near(call), .target = target});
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
    aim(link, target);
    if (link->kind == EXIT_LINK) exit_release(link);
}

void link_undo(const Exit *link) {
    aim_jump(far(link->code), exit_stub(link));
}
