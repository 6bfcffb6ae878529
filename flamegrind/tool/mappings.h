/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Follows the program's memory map, so that an address that changes hands changes function. */
#ifndef FLAMEGRIND_MAPPINGS_H
#define FLAMEGRIND_MAPPINGS_H

void mappings_start(void);

#endif
