/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "analyse/disassembly.h"

#include "analyse/instructions.h"
#include "analyse/walk.h"
#include "config.h"
#include "os/process.h"
#include "symbolise/binary.h"

#include <elf.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* Stretches that are farther apart get a run of objdump each. */
enum { LONGEST_GAP = 1 << 14, LONGEST_INSTRUCTION = 15 };

/* A cost at an address, which for a call or a sample may lie inside an instruction. */
typedef struct {
    Id listing, frame;
    uint64_t address;
    Cost self, called;
    Callee callee;
    Cost callee_cost;
} Spot;

typedef struct {
    const Selection *selection;
    bool *chosen_frames;
    Id *listing_of; /* per Code.same */
    Id *spot_of_site;
    Listings listings;
    ARRAY(Spot) spots;
} Collector;

static Id add_spot(Collector *collector, Id code, int64_t offset, Id frame, Cost self) {
    const Code *known = &collector->selection->profile->codes.at[code];
    if (!collector->chosen_frames[frame]) return NONE;
    Id *listing = &collector->listing_of[known->same];
    if (*listing == NONE) {
        *listing = collector->listings.count;
        array_push(&collector->listings, (Listing){.code = known->same});
    }
    collector->listings.at[*listing].self += self;
    if (offset == NO_OFFSET) return NONE;
    array_push(&collector->spots,
               (Spot){*listing, frame, known->address + offset, self, .callee = {NONE}});
    return collector->spots.count - 1;
}

static void collect_self_costs(Collector *collector) {
    const Selection *selection = collector->selection;
    uint64_t *counts = allocate(selection->blocks.count, sizeof *counts);
    Instructions instructions = {0};
    array_each(tally, &selection->costs.tallies) counts[tally->block] += tally->count;
    for (Id block = 0; block < selection->blocks.count; block++) {
        if (!counts[block]) continue;
        block_instructions(selection, block, &instructions);
        array_each(one, &instructions) add_spot(collector, selection->blocks.at[block].code,
                                                one->offset, one->frame, counts[block]);
    }
    array_free(&instructions);
    free(counts);
}

static void add_callee(Callee *known, Callee callee, bool is_costlier) {
    if (callee.function == NONE) return;
    bool is_first = known->function == NONE;
    known->several |= callee.several || (!is_first && known->function != callee.function);
    if (is_first || is_costlier) known->function = callee.function;
}

static void note_call(Collector *collector, Id site, Id stack, Cost cost) {
    if (site == NONE || collector->spot_of_site[site] == NONE) return;
    const Profile *profile = collector->selection->profile;
    const Stack *callee = &profile->stacks.at[stack];
    const Code *code = &profile->codes.at[callee->code];
    if (code->kind != FUNCTION_CODE || callee->entered == ENTERED_BY_SIGNAL ||
        callee->entered == ENTERED_CONTINUING)
        return;
    Spot *spot = &collector->spots.at[collector->spot_of_site[site]];
    add_callee(&spot->callee, (Callee){.function = code->function}, cost > spot->callee_cost);
    if (cost > spot->callee_cost) spot->callee_cost = cost;
}

static void step(Walk *walk, void *data, Id id) {
    Collector *collector = data;
    Id site = collector->selection->profile->stacks.at[id].site;
    if (site == NONE) return;
    const Site *known = &collector->selection->profile->sites.at[site];
    if (collector->spot_of_site[site] == NONE)
        collector->spot_of_site[site] =
            add_spot(collector, known->code, known->offset, known->frame, 0);
    if (collector->spot_of_site[site] != NONE) walk_hold(walk, collector->spot_of_site[site]);
    note_call(collector, site, id, collector->selection->inclusive[id]);
}

static void collect_calls(Collector *collector) {
    Costs costs = walk_inclusive(collector->selection, 0, step, collector);
    for (size_t i = 0; i < collector->spots.count && i < costs.count; i++) {
        Spot *spot = &collector->spots.at[i];
        spot->called = costs.at[i];
        collector->listings.at[spot->listing].called += spot->called;
    }
    array_free(&costs);
    array_each(call, &collector->selection->profile->folded_calls)
        note_call(collector, call->site, call->to, 0);
}

typedef struct {
    const char *platform, *program, *package;
    unsigned machine, alignment;
} Disassembler;

/* Plain objdump knows only the code of the CPU that it runs on. */
static Disassembler disassembler_for(const char *path) {
    static const Disassembler known[] = {
        {"amd64-linux", "x86_64-linux-gnu-objdump", "binutils-x86-64-linux-gnu", EM_X86_64, 1},
        {"arm64-linux", "aarch64-linux-gnu-objdump", "binutils-aarch64-linux-gnu", EM_AARCH64, 4}};
    Disassembler chosen = {.program = "objdump", .package = "binutils", .alignment = 1};
    Elf64_Ehdr header;
    FILE *file = fopen(path, "re");
    bool is_read = file && fread(&header, sizeof header, 1, file) == 1;
    if (file) fclose(file);
    for (size_t i = 0; is_read && i < COUNT_OF(known); i++) {
        if (known[i].machine != header.e_machine) continue;
        if (strcmp(known[i].platform, VALGRIND_PLATFORM) != 0) return known[i];
        chosen.alignment = known[i].alignment;
    }
    return chosen;
}

/* For arm64, objdump puts a tab after the mnemonic, and a remark after some operands. */
static const char *keep_instruction(Arena *arena, char *text) {
    char *operands = strchr(text, '\t');
    if (!operands) return arena_copy(arena, text, strlen(text));
    *operands++ = '\0';
    char *end = strstr(operands, "// ");
    if (!end) end = strchr(operands, '\0');
    while (end > operands && (end[-1] == ' ' || end[-1] == '\t')) end--;
    return arena_format(arena, "%-6s %.*s", text, (int)(end - operands), operands);
}

static bool read_objdump(Listing *listing, const char *path, uint64_t from, uint64_t to,
                         Error *error) {
    Disassembler tool = disassembler_for(path);
    char start[64], stop[64];
    snprintf(start, sizeof start, "--start-address=0x%" PRIx64, from - from % tool.alignment);
    snprintf(stop, sizeof stop, "--stop-address=0x%" PRIx64, to);
    const char *words[] = {tool.program, "-d", "-C", "--no-show-raw-insn", start, stop,
                           "--",         path, NULL};
    int status;
    char *output = process_output((Program){.words = words}, &status), *rest = NULL, *text;
    if (!output)
        return refuse(error, "--disasm needs %s (%s); install the %s package", tool.program,
                      strerror(errno), tool.package);
    size_t first = listing->lines.count;
    for (char *row = strtok_r(output, "\n", &rest); row; row = strtok_r(NULL, "\n", &rest)) {
        uint64_t address = strtoull(row, &text, 16);
        if (text == row || text[0] != ':' || text[1] != '\t' || address > to - LONGEST_INSTRUCTION)
            continue;
        MachineLine line = {.address = address,
                            .text = keep_instruction(&listing->arena, text + 2),
                            .frame = NONE,
                            .callee = {NONE},
                            .after_gap = first && listing->lines.count == first};
        array_push(&listing->lines, line);
    }
    free(output);
    return true;
}

static bool add_stretch(Listing *listing, const char *path, uint64_t from, const Spot *spot,
                        const Spot *end, Error *error) {
    size_t line = listing->lines.count;
    if (!read_objdump(listing, path, from, end[-1].address + LONGEST_INSTRUCTION, error))
        return false;
    for (; spot < end && line < listing->lines.count; spot++) {
        while (line + 1 < listing->lines.count &&
               listing->lines.at[line + 1].address <= spot->address)
            line++;
        listing->lines.at[line].frame = spot->frame;
        listing->lines.at[line].self += spot->self;
        add_callee(&listing->lines.at[line].callee, spot->callee,
                   spot->called > listing->lines.at[line].called);
        listing->lines.at[line].called += spot->called;
    }
    return true;
}

/* Decoding starts at the function's entry where that is near, since a sample's address alone does
 * not say where instructions begin. */
static bool fill_listing(const Profile *profile, Listing *listing, const Spot *spot,
                         const Spot *end, const Strings *directories, Error *error) {
    const Code *code = &profile->codes.at[listing->code];
    if (spot == end || code->object == NONE) {
        listing->problem =
            copy_string("the profile has no addresses for it; for Callgrind, add --dump-instr=yes");
        return true;
    }
    BinaryFiles files = binary_find(&profile->objects.at[code->object], directories);
    bool ran = true;
    while (ran && files.path && spot < end) {
        const Spot *last = spot;
        while (last + 1 < end && last[1].address - last->address < LONGEST_GAP) last++;
        bool from_entry =
            !listing->lines.count && code->address && spot->address - code->address < LONGEST_GAP;
        ran = add_stretch(listing, files.path, from_entry ? code->address : spot->address, spot,
                          last + 1, error);
        spot = last + 1;
    }
    if (!listing->lines.count)
        listing->problem =
            format_string("%s %s", profile->objects.at[code->object].path,
                          files.path ? "has no code there that objdump can read"
                          : files.state == DEBUG_FILE_CHANGED
                              ? "has been rebuilt; profile it again"
                              : "is not there; name its directory with --debug-dir=DIR");
    binary_files_free(&files);
    return ran;
}

static int spot_order(const void *a, const void *b, void *unused) {
    (void)unused;
    const Spot *left = a, *right = b;
    return left->listing == right->listing ? ORDER(left->address, right->address)
                                           : ORDER(left->listing, right->listing);
}

static int costliest_first(const void *a, const void *b, void *data) {
    const Listing *left = a, *right = b;
    const Code *codes = ((const Profile *)data)->codes.at;
    int order = ORDER(right->self + right->called, left->self + left->called);
    if (!order)
        order = function_order(data, codes[left->code].function, codes[right->code].function);
    return order ? order : ORDER(left->code, right->code);
}

bool disassemble(const Selection *selection, const bool *chosen, size_t most,
                 const Strings *debug_directories, Listings *listings, Error *error) {
    Target target = target_new(selection->profile);
    memcpy(target.functions, chosen, selection->profile->functions.count * sizeof *chosen);
    bool ran = disassemble_target(selection, &target, most, debug_directories, listings, error);
    target_free(&target);
    return ran;
}

bool disassemble_target(const Selection *selection, const Target *target, size_t most,
                        const Strings *debug_directories, Listings *listings, Error *error) {
    const Profile *profile = selection->profile;
    Collector collector = {.selection = selection,
                           .chosen_frames = target_frames(target, profile),
                           .listing_of = allocate_ids(profile->codes.count),
                           .spot_of_site = allocate_ids(profile->sites.count)};
    collect_self_costs(&collector);
    collect_calls(&collector);
    array_sort(&collector.spots, spot_order, NULL);
    array_sort(&collector.listings, costliest_first, (void *)selection->profile);
    array_reserve(&collector.spots, 1);
    bool ran = true;
    for (size_t i = 0; ran && i < collector.listings.count && i < most; i++) {
        Listing *listing = &collector.listings.at[i];
        const Spot *first = collector.spots.at, *all_end = first + collector.spots.count;
        while (first < all_end && first->listing != collector.listing_of[listing->code]) first++;
        const Spot *end = first;
        while (end < all_end && end->listing == first->listing) end++;
        ran = fill_listing(profile, listing, first, end, debug_directories, error);
    }
    free_each(collector.chosen_frames, collector.listing_of, collector.spot_of_site,
              collector.spots.at);
    *listings = collector.listings;
    return ran;
}

void listings_free(Listings *listings) {
    array_each(listing, listings) {
        array_free(&listing->lines);
        arena_free(&listing->arena);
        free(listing->problem);
    }
    array_free(listings);
}
