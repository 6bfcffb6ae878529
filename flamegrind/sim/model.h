/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What things cost in cycles. All the model's figures are in model.c; docs/cycles.md explains them.
 */
#ifndef FLAMEGRIND_MODEL_H
#define FLAMEGRIND_MODEL_H

#include "sim/cache.h"
#include "track/price.h"

/* What an instruction spends most of its time on. A later kind outranks an earlier one. */
typedef enum Work {
    WORK_PLAIN,
    WORK_MEMORY,
    WORK_MULTIPLY,
    WORK_BRANCH,
    WORK_CALL, /* or a return, or a computed jump */
    WORK_REAL_DIVISION,
    WORK_DIVISION,
    WORK_SQUARE_ROOT,
    WORK_ATOMIC,
    WORK_SYSTEM_CALL,
    WORK_BULK, /* one turn of a repeated copy or fill, which pays by the byte */
    WORK_KINDS
} Work;

/* What an instruction does each time it runs. */
typedef struct Effort {
    Work work;
    uint16_t reads, writes;
    bool is_conditional, is_computed;
} Effort;

/* Prices are whole cycles, and a processor finishes several instructions in one. `*owed` carries
 * the fraction from one instruction of a run to the next, and starts as FIRST_OWED. */
enum { FIRST_OWED = 2 };
PriceId price_of_effort(Effort effort, unsigned *owed);

typedef enum Access { ACCESS_FETCH, ACCESS_READ, ACCESS_WRITE, ACCESS_KINDS } Access;

/* What is known of an access that missed the first level. */
enum { MISSED_MIDDLE = 1, MISSED_LAST = 2, WAS_FORESEEN = 4, MISS_KINDS = 8 };

typedef struct MishapPrices {
    PriceId miss[ACCESS_KINDS][MISS_KINDS];
    PriceId conditional_miss, computed_miss;
    /* For what an instruction does only sometimes. */
    PriceId access[ACCESS_KINDS], conditional;
    PriceId bulk_end, bulk_write; /* the second is for one write in each BULK_BYTES */
} MishapPrices;

enum { BULK_BYTES = 32 };

/* The cache between the first and the last level, which only the cycles know of. */
extern const Geometry middle_geometry;

MishapPrices mishap_prices(void);

#endif
