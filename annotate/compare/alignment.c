/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Heckel's method, which sees moved blocks and takes linear time: lines that occur once in each
 * text are the same line, and so are their equal neighbours. What is left between was edited. */
#include "compare/alignment.h"

/* Edits are looked for this far into a stretch of changed lines, which bounds the work. */
enum { EDIT_REACH = 64, SKETCH_WORDS = 16 };

typedef struct {
    const Strings *text[SIDES];
    Key *keys[SIDES];
    Pairing lines;
} Alignment;

Key key_of_source_line(const char *line) {
    Key key = NO_KEY;
    for (; *line; line++)
        if (*line != ' ') key = key_with(key == NO_KEY ? 1 : key, (unsigned char)*line);
    return key;
}

static Key line_key(const void *data, Side side, Id line) {
    return ((const Alignment *)data)->keys[side][line];
}

/* `step` is 1 or -1. Stepping past either end gives an id that is out of range. */
static void pair_equal_run(Alignment *alignment, Id before, Id after, int step) {
    Pairing *lines = &alignment->lines;
    while (before < lines->count[BEFORE] && after < lines->count[AFTER] &&
           alignment->keys[BEFORE][before] == alignment->keys[AFTER][after] &&
           pair_items(lines, before, after)) {
        before += (Id)step;
        after += (Id)step;
    }
}

static void pair_equal_neighbours(Alignment *alignment) {
    const Pairing *lines = &alignment->lines;
    for (int step = 1; step >= -1; step -= 2) {
        for (Id before = 0; before < lines->count[BEFORE]; before++) {
            Id after = lines->partner[BEFORE][before];
            if (after != NONE) pair_equal_run(alignment, before + (Id)step, after + (Id)step, step);
        }
    }
    pair_equal_run(alignment, 0, 0, 1);
    pair_equal_run(alignment, (Id)lines->count[BEFORE] - 1, (Id)lines->count[AFTER] - 1, -1);
}

/* The set of a line's pairs of adjacent characters. */
typedef struct {
    uint64_t bits[SKETCH_WORDS];
} Sketch;

static Sketch sketch_of(const char *line) {
    Sketch sketch = {0};
    unsigned previous = 0;
    for (; *line; line++) {
        if (*line == ' ') continue;
        unsigned bit = (previous * 131 + (unsigned char)*line) % (SKETCH_WORDS * 64);
        sketch.bits[bit / 64] |= UINT64_C(1) << bit % 64;
        previous = (unsigned char)*line;
    }
    return sketch;
}

/* Dice's coefficient: from 0 to 1. */
static double likeness(const Sketch *a, const Sketch *b) {
    int shared = 0, all = 0;
    for (int i = 0; i < SKETCH_WORDS; i++) {
        shared += __builtin_popcountll(a->bits[i] & b->bits[i]);
        all += __builtin_popcountll(a->bits[i]) + __builtin_popcountll(b->bits[i]);
    }
    return all ? 2.0 * shared / all : 0;
}

typedef struct {
    Id first, count;
    int step;
    Sketch sketches[EDIT_REACH];
} Stretch;

static Id stretch_line(const Stretch *stretch, Id index) {
    return stretch->first + index * (Id)stretch->step;
}

static void find_stretch(const Alignment *alignment, Side side, Stretch *stretch) {
    const Pairing *lines = &alignment->lines;
    for (stretch->count = 0; stretch->count < EDIT_REACH; stretch->count++) {
        Id line = stretch_line(stretch, stretch->count);
        if (line >= lines->count[side] || lines->partner[side][line] != NONE) break;
        stretch->sketches[stretch->count] = sketch_of(alignment->text[side]->at[line]);
    }
}

/* The index of the stretch's line that is most like this one, and at least half so; or NONE. */
static Id most_alike(const Stretch *stretch, const Sketch *line) {
    Id best = NONE;
    double best_likeness = 0.5;
    for (Id i = stretch->count; i-- > 0;) {
        double candidate = likeness(line, &stretch->sketches[i]);
        if (candidate >= best_likeness) {
            best = i;
            best_likeness = candidate;
        }
    }
    return best;
}

/* Among the single lines that start here on both sides, pairs those most like each other. */
static void pair_edits(Alignment *alignment, Id before, Id after, int step) {
    Stretch old = {.first = before, .step = step}, new = {.first = after, .step = step};
    find_stretch(alignment, BEFORE, &old);
    find_stretch(alignment, AFTER, &new);
    if (old.count == 1 && new.count == 1) pair_items(&alignment->lines, before, after);
    for (Id i = 0; i < old.count; i++) {
        Id match = most_alike(&new, &old.sketches[i]);
        if (match != NONE && most_alike(&old, &new.sketches[match]) == i)
            pair_items(&alignment->lines, stretch_line(&old, i), stretch_line(&new, match));
    }
}

static void pair_edited_lines(Alignment *alignment) {
    const Pairing *lines = &alignment->lines;
    pair_edits(alignment, 0, 0, 1);
    for (int step = 1; step >= -1; step -= 2) {
        for (Id before = 0; before < lines->count[BEFORE]; before++) {
            Id after = lines->partner[BEFORE][before], next = before + (Id)step;
            if (after != NONE && next < lines->count[BEFORE] &&
                lines->partner[BEFORE][next] == NONE)
                pair_edits(alignment, next, after + (Id)step, step);
        }
    }
}

Pairing align_lines(const Strings *before, const Strings *after) {
    Alignment alignment = {{before, after}, .lines = pairing_new(before->count, after->count)};
    for (Side side = BEFORE; side < SIDES; side++) {
        const Strings *text = alignment.text[side];
        alignment.keys[side] = allocate(text->count, sizeof(Key));
        for (Id line = 0; line < text->count; line++)
            alignment.keys[side][line] = key_of_source_line(text->at[line]);
    }
    pair_unique(&alignment.lines, line_key, &alignment);
    pair_equal_neighbours(&alignment);
    pair_edited_lines(&alignment);
    free(alignment.keys[BEFORE]);
    free(alignment.keys[AFTER]);
    return alignment.lines;
}
