/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A file that code comes from: its functions' bounds and names, its lines, and where it is loaded.
 */
#ifndef FLAMEGRIND_OBJECT_H
#define FLAMEGRIND_OBJECT_H

#include "image/lines.h"
#include "image/ranges.h"

/* What tells one version of a file from another. */
typedef struct FileStamp {
    uint64_t device, inode, size, modified, modified_fraction;
} FileStamp;

typedef struct Object {
    const char *path;
    FileStamp stamp;
    ElfFile elf, debug;
    RangeList ranges;
    bool is_loaded;
    Address start, end, bias; /* of its code, while loaded; the bias is added to file addresses */
    bool has_line_table;
    LineTable lines;
    ExtentList code_run;
    bool has_new_code; /* since the lines were read */
    Cursor build_id;
} Object;

/* A file's place in memory, as seen from one address. */
typedef struct Mapping {
    const char *path;
    FileStamp stamp;
    uint64_t file_offset; /* of the address */
} Mapping;

/* Permanent. A file that cannot be read gives an object with no ranges. */
Object *object_open(const char *path, FileStamp stamp);
bool object_is_file(const Object *object, const char *path, FileStamp stamp);
/* Marks it loaded, so that `file_offset` lies at `address`. False if that is not in its code. */
bool object_place(Object *object, uint64_t file_offset, Address address);
/* Reads the lines that are wanted first, as the file may be rewritten afterwards. */
void object_unload(Object *object);

/* From here on, addresses are the file's. */

/* The last range that starts at or before `address`, or NULL. It may end before it too. */
Range *object_range_before(const Object *object, uint64_t address);
/* Whether a range was split off a function, as `f.cold` is. */
bool range_is_part(const Range *range);
/* The range that such a part is named after, or NULL. */
const Range *object_whole_of(const Object *object, const Range *part);
/* A permanent copy of its name without the version, or NULL if it has none. */
const char *range_symbol(const Range *range);
/* OBJECT+0xADDRESS, for a function with no symbol. Valid until the next call. */
const char *object_name_address(const Object *object, uint64_t address);

/* Says that the bytes from `start` up to `end` will need source lines. */
void object_want_lines(Object *object, uint64_t start, uint64_t end);
bool object_has_lines(Object *object);
/* NULL if there is none. The row is valid until more lines are wanted. */
const LineRow *object_line(Object *object, uint64_t address);

#endif
