/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Hands a file or a URL to the user's browser, which under WSL is on the Windows side. */
#ifndef FLAMEGRIND_OS_BROWSER_H
#define FLAMEGRIND_OS_BROWSER_H

#include <stdbool.h>

/* Each returns false, having said why, if it cannot. */
bool open_picture(const char *path);
bool open_address(const char *url);

#endif
