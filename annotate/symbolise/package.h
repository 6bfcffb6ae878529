/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A .dwp package: the split units of a binary, in one file. libdw reads these only from 0.191 on.
 *
 * Each section of a package is the units' own sections end to end, and .debug_cu_index says which
 * stretch belongs to which unit. So a unit is given to libdw as a small ELF file of its own, whose
 * sections are those stretches, with the addresses and ranges that stayed in the binary. Nothing is
 * copied. */
#ifndef FLAMEGRIND_SYMBOLISE_PACKAGE_H
#define FLAMEGRIND_SYMBOLISE_PACKAGE_H

#include "symbolise/binary.h"

typedef struct Package Package;

/* `binary` has the skeleton units, and must outlast the package. NULL where there is no package. */
Package *package_open(const char *path, const DwarfFile *binary);
void package_close(Package *package);

/* Finds the root of a skeleton's split unit. It is found by its id, so never in another build's
 * package. Ask once for each. */
bool package_unit(Package *package, Dwarf_Die *skeleton, Dwarf_Die *split);

/* dwarf_ranges(), for any entry. libdw does not know the skeleton of a package's unit, which has
 * the address that its ranges are relative to. `package` may be NULL. */
ptrdiff_t package_ranges(const Package *package, Dwarf_Die *entry, ptrdiff_t next, Dwarf_Addr *base,
                         Dwarf_Addr *low, Dwarf_Addr *high);

#endif
