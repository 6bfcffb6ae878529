// SPDX-License-Identifier: GPL-2.0-or-later
// A library whose hot function is named by -DNAME.
#include "work.h"

#ifndef NAME
#define NAME plugin
#endif

SEPARATE void NAME(void) {
    spin(100000);
    sink++;
}

void run(void) {
    NAME();
    sink++;
}
