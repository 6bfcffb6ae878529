// SPDX-License-Identifier: GPL-2.0-or-later
// Who may use the page: its address holds a secret, and other sites and users are turned away.
#ifndef CONTROL_GUARD_H
#define CONTROL_GUARD_H

#include "util/error.h"

#include <microhttpd.h>

enum { TOKEN_LENGTH = 32 };

typedef struct {
    char token[TOKEN_LENGTH + 1];
    unsigned port;
} Guard;

// Gives it a new random token.
bool guard_choose_token(Guard *guard, Error *error);

// Why a request is refused, or NULL. Otherwise its `path` is `/TOKEN` followed by `*rest`.
const char *guard_refusal(const Guard *guard, struct MHD_Connection *connection, const char *method,
                          const char *path, const char **rest);

#endif
