// SPDX-License-Identifier: GPL-2.0-or-later
// Waiting between refreshes, until the user has had enough.
#ifndef CONTROL_KEYS_H
#define CONTROL_KEYS_H

#include <stdbool.h>

// From now on SIGINT, SIGTERM, SIGHUP and SIGPIPE are noted instead of being fatal. With
// `terminal`, so is the key `q`, if standard input is a terminal and we are in its foreground. The
// terminal is put back at exit.
void keys_begin(bool terminal);

// Returns false, at once, if the user has asked to quit.
bool keys_wait(double seconds);

#endif
