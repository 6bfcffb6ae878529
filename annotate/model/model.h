/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A profile in memory: flat tables that refer to each other by Id.
 *
 * There are two levels. Code, Site, Block and Stack are what ran: machine functions and calling
 * contexts, as recorded. Function, Line and Frame are what the programmer wrote. Symbolising joins
 * them, giving each site and each piece of a block its chain of inlined frames. Inlined frames are
 * never multiplied out over the stacks, of which there may be millions; the analyses do that for
 * the part that is shown.
 *
 * The profile owns every string. Strings are never NULL unless a comment says so. */
#ifndef FLAMEGRIND_MODEL_MODEL_H
#define FLAMEGRIND_MODEL_MODEL_H

#include "util/map.h"

typedef uint64_t Cost;

/* What the programmer wrote */

typedef struct {
    const char *path;
    const char *sealed_text; /* the file as it was when the profile was sealed, or NULL */
    int64_t built;           /* when the oldest binary made from it was written, or 0 */
    bool mine;
} File;

/* File 0 and line 0 both stand for "unknown". An unknown file's path is "???". */
enum { UNKNOWN_FILE = 0, UNKNOWN_LINE = 0 };

typedef struct {
    Id file;
    uint32_t number; /* 0 where only the file is known */
} Line;

typedef enum {
    FUNCTION_CODE,
    FUNCTION_STUB,   /* a PLT entry or thunk: always hidden */
    FUNCTION_THREAD, /* the root of a thread: hidden without --threads */
    FUNCTION_REGION,
    FUNCTION_GAP, /* [shortened], [cut] or [other callers] */
} FunctionKind;

/* One per name, object and file: the inlined and the called copies of a function are the same. */
typedef struct {
    const char *name; /* whole and demangled, with no hash; see analyse/names.h for a short one */
    Id object;        /* or NONE */
    Id line;          /* where it is defined */
    Id somewhere;     /* line 0 of the same file */
    FunctionKind kind;
    bool generated; /* the compiler wrote it, so it is never your code */
    bool mine;
    bool hidden; /* never shown as a frame; its cost goes to its caller */
} Function;

/* A function at one of its lines. */
typedef struct {
    Id function, line;
    Id inlined_into; /* the frame it was inlined into, or NONE; always an earlier one */
    uint32_t depth;  /* how many frames it is inlined into */
} Frame;

/* What ran */

typedef enum {
    DEBUG_UNKNOWN,
    DEBUG_FOUND,
    DEBUG_ABSENT,       /* the binary has no DWARF */
    DEBUG_NO_SPLIT,     /* its .dwo files are gone */
    DEBUG_FILE_MISSING, /* the binary is gone */
    DEBUG_FILE_CHANGED, /* the binary was rebuilt */
} DebugState;

typedef enum { LANGUAGE_UNKNOWN, LANGUAGE_C, LANGUAGE_RUST, LANGUAGE_GO } Language;

typedef struct {
    const char *path, *build_id; /* the id is empty where there is none */
    uint64_t size;
    int64_t modified;
    DebugState debug;
    Language language; /* C stands for C++ too */
    bool executable;   /* a program, not a library */
} Object;

/* From `offset` up to the next place, a function's instructions belong to `frame`. */
typedef struct {
    int64_t offset;
    Id frame; /* a Line, while its code has no function yet */
} Place;

/* A machine function, once for each part that mentions it. Threads, regions and gaps have one too,
 * so that every stack has code. */
typedef struct {
    const char *symbol;
    uint64_t address; /* in the ELF file */
    Id object;        /* or NONE */
    Id function;
    Id frame; /* its function at no line */
    Id same;  /* the first code with this object and address */
    Id input; /* the file that it came from */
    Id first_place, place_count;
    FunctionKind kind;
    Id number;       /* of its `#:f` record among all those of the input, or NONE */
    bool from_dwarf; /* its places are final */
    bool sealed, unoptimised;
    bool has_inlines;
} Code;

#define NO_OFFSET INT64_MIN

/* Where a call was made. */
typedef struct {
    int64_t offset; /* or NO_OFFSET */
    Id code, frame;
} Site;

/* The part of a block that belongs to one innermost frame. */
typedef struct {
    Id frame;
    uint32_t weight;
    int64_t offset; /* of its first instruction; a piece's instructions are consecutive */
} Piece;

/* Besides the END letters of docs/format.md: */
enum {
    BLOCK_EDGE = 'e',  /* a taken edge from `offset` to `target`, which costs nothing */
    BLOCK_POINT = 'p', /* an amount of some event at one address or line */
};

/* Something that is counted. Each count costs `weight`, the sum of its pieces' weights. */
typedef struct {
    int64_t offset, target;
    const char *lengths; /* one byte per instruction, its size; empty for edges and points */
    Id code;
    Id first_piece, piece_count;
    uint32_t weight;
    char end;
} Block;

typedef enum {
    ENTERED_BY_CALL = 'c',
    ENTERED_BY_TAIL_CALL = 't',
    ENTERED_BY_SIGNAL = 's',
    ENTERED_UNKNOWN = 'n',
    ENTERED_CONTINUING = '=', /* a function going on inside a region: not a new frame */
} Entered;

/* A calling context. Parents come before their children. */
typedef struct {
    Id parent; /* NONE for the root of a thread */
    Id site;   /* in the parent's code; NONE for a root */
    Id code;
    Entered entered;
    uint64_t calls;
} Stack;

/* Calls that led to a stack which is not the caller's child, because recursion was folded. */
typedef struct {
    Id from, site, to;
    uint64_t calls;
} FoldedCall;

typedef struct __attribute__((packed)) {
    Id block;
    uint64_t count;
} Tally;

/* Stack s has the tallies from first[s] up to first[s + 1]. */
typedef struct {
    ARRAY(Tally) tallies;
    Ids first;
} Tallies;

typedef struct {
    Id stack;
    Tally tally;
} LooseTally;

/* A call as a foreign file states it. Within a cycle its cost may count the same work twice. */
typedef struct {
    Id site, callee; /* the callee is code */
    Cost cost;
    bool in_cycle;
} StatedCall;

typedef struct {
    const char *name; /* instructions, wait, cpu, or a foreign file's own, such as Ir */
    const char *unit; /* instructions, us, or empty where unknown */
    Cost total;       /* before any filter */
    uint64_t samples, cut_samples; /* in a sampled profile that counts them by event */
    Tallies costs;
    ARRAY(LooseTally) loose; /* while reading: tallies that came out of stack order */
    ARRAY(StatedCall) stated_calls;
} Event;

/* The run */

/* A file that was read. */
typedef struct {
    const char *path;
    uint64_t size, modified_ns;
    uint64_t whole_size; /* less a seal that was interrupted */
    bool foreign, compressed, sealed;
} Input;

typedef struct {
    const char *command, *trigger; /* empty where unknown */
    uint64_t pid, number, wall_us, cpu_us;
    Id input;
} Part;

/* A thread of one process, over all the parts that the process wrote. */
typedef struct {
    const char *name; /* may be empty */
    uint64_t pid, number, merged;
    Id code; /* that of its root stacks */
} Thread;

typedef struct {
    const char *kind, *text;
    Id part;
} Note;

/* Summed by name over all parts. */
typedef struct {
    const char *name;
    uint64_t count, total, least, most, wall_us;
    Id code;
} Region;

/* The timeline records of docs/format.md, in file order. `thread` indexes Profile.threads. */
typedef struct {
    Id thread, stack;
    uint64_t start, length;
    bool joined;
} Span;

typedef struct {
    Id thread, region;
    uint64_t start, length, wall_us, wall_length_us;
} Period;

typedef struct {
    Id thread;
    uint64_t clock, wall_us;
    const char *name;
} Mark;

typedef struct {
    Id thread, stack;
    uint64_t clock, wall_us, wall_length_us;
} Blocked;

typedef struct {
    bool present;
    uint64_t resolution; /* the coarsest of any part */
    ARRAY(Span) spans;
    ARRAY(Period) periods;
    ARRAY(Mark) marks;
    ARRAY(Blocked) blocked;
} Timeline;

/* One event, after the filters: what analyses work on. See analyse/select.h. */
typedef struct {
    Id event;
    Cost total;
    Cost shortened; /* the part of the total below a gap */
    Tallies costs;
    Cost *self, *inclusive; /* per stack */
    bool *counted;          /* per stack: whether its calls pass the filters */
    bool hiding;            /* by --hide */
    bool filtered;          /* by --focus or --thread; `costs` is then a copy */
} Selection;

typedef struct {
    ARRAY(File) files;
    ARRAY(Line) lines;
    ARRAY(Function) functions;
    ARRAY(Frame) frames;

    ARRAY(Object) objects;
    ARRAY(Code) codes;
    ARRAY(Place) places;
    ARRAY(Site) sites;
    ARRAY(Block) blocks;
    ARRAY(Piece) pieces;
    ARRAY(Stack) stacks;
    ARRAY(FoldedCall) folded_calls;
    ARRAY(Event) events;

    ARRAY(Input) inputs;
    ARRAY(Part) parts;
    ARRAY(Thread) threads;
    ARRAY(Note) notes;
    ARRAY(Region) regions;
    Timeline timeline;

    bool sampled;   /* costs are sampled, and there are no call or loop counts */
    bool estimated; /* stacks are estimated from a foreign file's call graph */
    uint64_t samples, cut_samples, frequency;

    Selection selected;

    StringTable strings;
    Arena arena;
    struct {
        Map files, lines, names, functions, positions, frames, objects, codes, sites, points,
            threads, regions, resumed_depths;
    } index;
} Profile;

Profile *profile_new(void);
void profile_free(Profile *profile);

/* The first part's command line; empty where unknown. */
const char *profile_command(const Profile *profile);

static inline const Event *selected_event(const Profile *profile) {
    return &profile->events.at[profile->selected.event];
}

static inline Id stack_function(const Profile *profile, Id stack) {
    return profile->codes.at[profile->stacks.at[stack].code].function;
}

/* Whether all of its cost is at Code.frame, as in a stripped binary. */
static inline bool code_has_one_frame(const Code *code) {
    return !code->place_count && code->number != NONE;
}

static inline const File *line_file(const Profile *profile, Id line) {
    return &profile->files.at[profile->lines.at[line].file];
}

/* "???" where unknown. */
const char *function_path(const Profile *profile, Id function);
const char *function_object_path(const Profile *profile, Id function);

/* The line of your code that the frame stands for, or NONE where it is hidden or not yours. */
Id frame_own_line(const Profile *profile, Id frame);

static inline bool frame_is_mine(const Profile *profile, Id frame) {
    return frame_own_line(profile, frame) != NONE;
}

static inline bool frame_is_shown(const Profile *profile, Id frame) {
    return !profile->functions.at[profile->frames.at[frame].function].hidden;
}

/* The frame at `depth` in the chain that `frame` is inlined into. */
static inline Id frame_at_depth(const Profile *profile, Id frame, uint32_t depth) {
    while (profile->frames.at[frame].depth > depth) frame = profile->frames.at[frame].inlined_into;
    return frame;
}

/* The frame of `a`'s chain that is the innermost call that both frames are in. */
Id frames_in_common(const Profile *profile, Id a, Id b);

/* The depth of the frame that a stack's code starts in. It is 0 except in a continuing stack, whose
 * frames up to this depth stand above the region, and are not new. */
static inline uint32_t start_depth(const Profile *profile, Id stack) {
    bool continues = profile->stacks.at[stack].entered == ENTERED_CONTINUING;
    Id depth = continues ? map_find(&profile->index.resumed_depths, stack) : NONE;
    return depth == NONE ? 0 : depth;
}

/* Declares `tally`, a pointer to each of a stack's tallies in turn. */
#define each_tally(tally, costs, stack)                                                            \
    for (const Tally *tally = (costs)->tallies.at + (costs)->first.at[stack],                      \
                     *tally##_end = (costs)->tallies.at + (costs)->first.at[(stack) + 1];          \
         tally < tally##_end; tally++)

/* Declares `piece`, a pointer to each of a block's pieces in turn. */
#define each_piece(piece, profile, block)                                                          \
    for (const Piece *piece = (profile)->pieces.at + (profile)->blocks.at[block].first_piece,      \
                     *piece##_end = piece + (profile)->blocks.at[block].piece_count;               \
         piece < piece##_end; piece++)

/* The event with this name or alias (Ir is instructions), or NONE. */
Id find_event(const Profile *profile, const char *name);

void selection_free(Selection *selection);

#endif
