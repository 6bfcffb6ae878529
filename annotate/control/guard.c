// SPDX-License-Identifier: GPL-2.0-or-later
#include "control/guard.h"

#include "util/text.h"

#include <errno.h>
#include <netinet/in.h>
#include <stdlib.h>
#include <sys/random.h>
#include <unistd.h>

bool guard_choose_token(Guard *guard, Error *error) {
    unsigned char secret[TOKEN_LENGTH / 2];
    if (getrandom(secret, sizeof secret, 0) != sizeof secret)
        return refuse(error, "cannot make a random token: %s", strerror(errno));
    for (size_t i = 0; i < sizeof secret; i++) snprintf(guard->token + 2 * i, 3, "%02x", secret[i]);
    return true;
}

// Takes the same time wherever the first wrong character is.
static bool starts_with_token(const Guard *guard, const char *text) {
    if (strnlen(text, TOKEN_LENGTH) < TOKEN_LENGTH) return false;
    unsigned difference = 0;
    for (size_t i = 0; i < TOKEN_LENGTH; i++) difference |= (unsigned)(text[i] ^ guard->token[i]);
    return difference == 0;
}

// A name that an attacker's DNS could point at us is not one of these. Any port will do, as a
// tunnel may forward from another.
static bool is_loopback(const char *host) {
    static const char *const names[] = {"127.0.0.1", "localhost", "[::1]"};
    for (size_t i = 0; host && i < sizeof names / sizeof *names; i++) {
        if (!starts_with(host, names[i])) continue;
        const char *port = host + strlen(names[i]);
        if (!*port || (*port == ':' && !port[1 + strspn(port + 1, "0123456789")])) return true;
    }
    return false;
}

// The owner of the socket at the other end, from a table of /proc/net; -1 where it is not listed.
static long peer_owner(const char *table, const struct sockaddr_in *peer, unsigned port) {
    char near[24], far[24];
    snprintf(near, sizeof near, "%08X:%04X", peer->sin_addr.s_addr, ntohs(peer->sin_port));
    snprintf(far, sizeof far, "%08X:%04X", htonl(INADDR_LOOPBACK), port);
    FILE *file = fopen(table, "re");
    long owner = -1;
    for (char row[512]; file && owner < 0 && fgets(row, sizeof row, file);) {
        char from[48], to[48], user[16], inode[24];
        if (sscanf(row, "%*s %47s %47s %*s %*s %*s %*s %15s %*s %23s", from, to, user, inode) != 4)
            continue;
        // A socket that has been closed shows inode 0 and user 0, and so passes for nobody.
        if (ends_with(from, near) && ends_with(to, far))
            owner = strcmp(inode, "0") == 0 ? (long)(uid_t)-2 : strtol(user, NULL, 10);
    }
    if (file) fclose(file);
    return owner;
}

// Under WSL the Windows browser has no socket here, or comes through a relay that root runs.
static bool is_another_user(const Guard *guard, struct MHD_Connection *connection) {
    const union MHD_ConnectionInfo *info =
        MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CLIENT_ADDRESS);
    if (!info || info->client_addr->sa_family != AF_INET) return true;
    const struct sockaddr_in *peer = (const struct sockaddr_in *)info->client_addr;
    long owner = peer_owner("/proc/net/tcp", peer, guard->port);
    if (owner < 0) owner = peer_owner("/proc/net/tcp6", peer, guard->port);
    return owner > 0 && owner != (long)geteuid();
}

const char *guard_refusal(const Guard *guard, struct MHD_Connection *connection, const char *method,
                          const char *path, const char **rest) {
    const char *host = MHD_lookup_connection_value(connection, MHD_HEADER_KIND, "Host");
    const char *origin = MHD_lookup_connection_value(connection, MHD_HEADER_KIND, "Origin");
    if (!is_loopback(host)) return "The Host must be 127.0.0.1 or localhost.";
    bool same_origin =
        origin && starts_with(origin, "http://") && strcmp(origin + strlen("http://"), host) == 0;
    if (!same_origin && (origin || strcmp(method, "GET") != 0))
        return "The Origin must be this page's own.";
    if (*path != '/' || !starts_with_token(guard, path + 1))
        return "Open the whole address that `flamegrind_control serve` printed.";
    if (is_another_user(guard, connection)) return "Only the run's owner can control it.";
    *rest = path + 1 + TOKEN_LENGTH;
    return NULL;
}
