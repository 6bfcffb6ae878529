/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "engine/engines.h"

const char *const engine_names[] = {[ENGINE_VEX] = "vex", [ENGINE_NATIVE] = "native"};
Engine running_engine = ENGINE_VEX;
