/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The letters of docs/format.md, for all that write or read a profile. */
#ifndef FLAMEGRIND_FORMAT_H
#define FLAMEGRIND_FORMAT_H

/* What a context is, or how it was entered. */
typedef enum How {
    HOW_CALL = 'c',
    HOW_TAIL = 't',
    HOW_SIGNAL = 's',
    HOW_UNKNOWN = 'n',
    HOW_GOING_ON = '=',
    HOW_ROOT = 'R',
    HOW_GAP = 'G',
    HOW_REGION = 'N',
} How;

/* How control leaves a block. */
typedef enum BlockEnd {
    END_FALL = 'f',
    END_JUMP = 'j',
    END_BRANCH = 'c',
    END_COMPUTED = 'i',
    END_CALL = 'k',
    END_RETURN = 'r',
    END_REPEAT = 's',
    END_FAULT = 'x',
} BlockEnd;

typedef enum FunctionKind { KIND_FUNCTION = 'f', KIND_STUB = 's' } FunctionKind;

#endif
