/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "symbolise/folding.h"

#include "model/build.h"
#include "symbolise/entries.h"
#include "symbolise/folded_set.h"
#include "symbolise/twins.h"

typedef struct {
    Profile *profile;
    ObjectReader *readers;
    size_t recorded_count; /* later codes are twins */
    FoldedSet *sets;       /* per recorded code; with no members where it is not looked at */
    Map calls, meanings;   /* a call's code and offset; with its callee, the code that it means */
    Map doubted;           /* the codes that some call was left with for want of evidence */
} Folding;

/* The member that the caller's DWARF gives, or NONE. */
static Id member_by_dwarf(const Folding *folding, const FoldedSet *set, Id caller, int64_t offset) {
    const Code *code = &folding->profile->codes.at[caller];
    DebugInfo *info = code->object == NONE ? NULL : folding->readers[code->object].info;
    uint64_t address = code->address + (uint64_t)offset;
    Dwarf_Die function, origin;
    if (!info || caller >= folding->recorded_count ||
        !debug_info_function(info, address, &function) ||
        !entry_call_origin(&function, address, &origin))
        return NONE;
    for (Id i = 0; i < set->members.count; i++)
        if (set->members.at[i].symbol && entry_has_symbol(&origin, set->members.at[i].symbol))
            return i;
    return NONE;
}

static Id member_meant(const Folding *folding, FoldedSet *set, Id caller, int64_t offset,
                       Line call) {
    const char *text = outline_line(outline_of(&set->reader->outlines, call.file), call.number);
    Id named = NONE, count = 0;
    bool names_vanished = false;
    for (Id i = 0; i < set->members.count; i++) {
        if (!find_word(text, set->members.at[i].word)) continue;
        named = i;
        count++;
        names_vanished |= !set->members.at[i].symbol;
    }
    if (count == 1 && !set->members.at[named].is_suspect) return named;
    return names_vanished ? NONE : member_by_dwarf(folding, set, caller, offset);
}

static Id code_meant(Folding *folding, Id callee, Id caller, int64_t offset) {
    const Profile *profile = folding->profile;
    FoldedSet *set = &folding->sets[callee];
    Id member = NONE;
    Line call = {0};
    if (offset != NO_OFFSET && profile->codes.at[caller].from_dwarf) {
        call = profile->lines.at[profile->frames.at[frame_at(profile, caller, offset)].line];
        folded_set_add_vanished(set, call);
        if (set->members.count > 1) member = member_meant(folding, set, caller, offset, call);
    }
    if (member != NONE) return folded_set_code(set, member, call);
    if (set->members.count > 1) map_put(&folding->doubted, callee, 0);
    return callee;
}

static void settle_stack(Folding *folding, Stack *stack) {
    const Profile *profile = folding->profile;
    const Stack *parent = &profile->stacks.at[stack->parent];
    if (stack->entered == ENTERED_CONTINUING) {
        while (parent->parent != NONE && profile->codes.at[parent->code].kind == FUNCTION_REGION)
            parent = &profile->stacks.at[parent->parent];
        if (profile->codes.at[parent->code].number == profile->codes.at[stack->code].number)
            stack->code = parent->code;
        return;
    }
    bool is_call = stack->entered == ENTERED_BY_CALL || stack->entered == ENTERED_BY_TAIL_CALL;
    int64_t offset = is_call ? profile->sites.at[stack->site].offset : NO_OFFSET;
    Id call = map_intern(&folding->calls, key_pair(parent->code, is_call ? offset : INT32_MIN),
                         folding->calls.count);
    uint64_t key = key_pair(call, stack->code);
    if (map_find(&folding->meanings, key) == NONE)
        map_put(&folding->meanings, key, code_meant(folding, stack->code, parent->code, offset));
    stack->code = map_find(&folding->meanings, key);
}

void separate_folded_functions(Profile *profile, ObjectReader *readers) {
    Folding folding = {
        .profile = profile, .readers = readers, .recorded_count = profile->codes.count};
    folding.sets = allocate(folding.recorded_count, sizeof *folding.sets);
    for (Id id = 0; id < folding.recorded_count; id++) {
        const Code *code = &profile->codes.at[id];
        if (code->object == NONE || !readers[code->object].is_open || code->sealed ||
            code->kind != FUNCTION_CODE || code->number == NONE)
            continue;
        folding.sets[id] = folded_set_new(profile, &readers[code->object], id);
    }
    array_each(stack, &profile->stacks) {
        if (stack->parent != NONE && folding.sets[stack->code].members.count &&
            profile->codes.at[stack->code].from_dwarf)
            settle_stack(&folding, stack);
    }
    for (Id id = 0; id < folding.recorded_count; id++) {
        folded_set_note_aliases(&folding.sets[id]);
        folded_set_free(&folding.sets[id]);
        if (map_find(&folding.doubted, id) != NONE)
            profile->functions.at[profile->codes.at[id].function].ambiguous = true;
    }
    map_free_each(&folding.calls, &folding.meanings, &folding.doubted);
    free(folding.sets);
}
