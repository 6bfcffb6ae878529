// SPDX-License-Identifier: GPL-2.0-or-later
// `serve`: the page and its few requests. One thread answers them all, in turn.
#include "control/guard.h"
#include "control/recorder.h"
#include "control/request.h"
#include "os/browser.h"
#include "util/text.h"
#include "views/web/assets.h"

#include <errno.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <signal.h>
#include <unistd.h>

extern const char asset_live_html[], asset_live_css[], asset_live_js[];

#define HTML "text/html; charset=utf-8"
#define CSS "text/css; charset=utf-8"
#define TEXT "text/plain; charset=utf-8"
#define OWN_FILES                                                                                  \
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "                \
    "frame-src 'self'; img-src data:; frame-ancestors 'none'"
#define SELF_CONTAINED                                                                             \
    "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:; "   \
    "frame-ancestors 'self'"

typedef struct {
    Guard guard;
    Recorder recorder;
} Server;

typedef struct {
    unsigned status;
    const char *type, *policy;
    struct MHD_Response *response;
} Reply;

static Reply fixed_reply(unsigned status, const char *type, const char *text) {
    return (Reply){
        status, type, OWN_FILES,
        MHD_create_response_from_buffer(strlen(text), (void *)text, MHD_RESPMEM_PERSISTENT)};
}

// Frees the error.
static Reply state_reply(Server *server, char *error) {
    char *json = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&json, &size);
    if (!out) fail("out of memory");
    recorder_write_state(&server->recorder, error, out);
    fclose(out);
    free(error);
    return (Reply){MHD_HTTP_OK, "application/json", OWN_FILES,
                   MHD_create_response_from_buffer(size, json, MHD_RESPMEM_MUST_FREE)};
}

static Reply stretch_reply(const Server *server, const char *digits) {
    size_t number = digits[strspn(digits, "0123456789")] ? 0 : strtoul(digits, NULL, 10);
    if (number < 1 || number > server->recorder.stretches.count)
        return fixed_reply(MHD_HTTP_NOT_FOUND, TEXT, "There is no such recording.");
    FILE *page = tmpfile();
    int fd = page ? fcntl(fileno(page), F_DUPFD_CLOEXEC, 0) : -1;
    if (page) fclose(page);
    if (fd < 0)
        return fixed_reply(MHD_HTTP_INTERNAL_SERVER_ERROR, TEXT, "Cannot make a file in /tmp.");
    bool shown = recorder_render(&server->recorder, number - 1, fd);
    return (Reply){shown ? MHD_HTTP_OK : MHD_HTTP_INTERNAL_SERVER_ERROR, shown ? HTML : TEXT,
                   SELF_CONTAINED, MHD_create_response_from_fd((size_t)lseek(fd, 0, SEEK_END), fd)};
}

static Reply route(Server *server, const char *method, const char *path) {
    static const struct {
        const char *path, *type, *text;
    } files[] = {{"/", HTML, asset_live_html},
                 {"/live.js", "text/javascript; charset=utf-8", asset_live_js},
                 {"/live.css", CSS, asset_live_css},
                 {"/light.css", CSS, asset_light_css},
                 {"/dark.css", CSS, asset_dark_css}};
    static const struct {
        const char *path;
        char *(*act)(Recorder *);
    } actions[] = {
        {"/refresh", recorder_refresh}, {"/record", recorder_start}, {"/stop", recorder_stop}};

    if (strcmp(method, "GET") == 0) {
        for (size_t i = 0; i < COUNT_OF(files); i++)
            if (strcmp(path, files[i].path) == 0)
                return fixed_reply(MHD_HTTP_OK, files[i].type, files[i].text);
        if (strcmp(path, "/state") == 0) return state_reply(server, NULL);
        if (starts_with(path, "/stretch/"))
            return stretch_reply(server, path + strlen("/stretch/"));
        if (!*path) return fixed_reply(MHD_HTTP_NOT_FOUND, TEXT, "The address ends with a slash.");
    }
    for (size_t i = 0; i < COUNT_OF(actions) && strcmp(method, "POST") == 0; i++)
        if (strcmp(path, actions[i].path) == 0)
            return state_reply(server, actions[i].act(&server->recorder));
    return fixed_reply(MHD_HTTP_NOT_FOUND, TEXT, "There is no such page.");
}

static enum MHD_Result answer(void *data, struct MHD_Connection *connection, const char *url,
                              const char *method, const char *version, const char *upload,
                              size_t *upload_size, // NOLINT(readability-non-const-parameter)
                              void **state) {
    (void)version, (void)upload, (void)upload_size, (void)state;
    Server *server = data;
    const char *path, *refusal = guard_refusal(&server->guard, connection, method, url, &path);
    Reply reply =
        refusal ? fixed_reply(MHD_HTTP_FORBIDDEN, TEXT, refusal) : route(server, method, path);
    if (!reply.response) return MHD_NO;
    const char *headers[][2] = {{"Content-Type", reply.type},
                                {"Content-Security-Policy", reply.policy},
                                {"Cache-Control", "no-store"},
                                {"Referrer-Policy", "same-origin"},
                                {"X-Content-Type-Options", "nosniff"}};
    for (size_t i = 0; i < COUNT_OF(headers); i++)
        MHD_add_response_header(reply.response, headers[i][0], headers[i][1]);
    enum MHD_Result queued = MHD_queue_response(connection, reply.status, reply.response);
    MHD_destroy_response(reply.response);
    return queued;
}

// Replaces a port of 0 with the one chosen. Returns the socket, or -1.
static int listen_on_loopback(unsigned *port, Error *error) {
    struct sockaddr_in address = {.sin_family = AF_INET,
                                  .sin_port = htons((uint16_t)*port),
                                  .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof address;
    int fd = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (fd < 0 || setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) != 0 ||
        bind(fd, (struct sockaddr *)&address, size) != 0 || listen(fd, SOMAXCONN) != 0 ||
        getsockname(fd, (struct sockaddr *)&address, &size) != 0) {
        refuse(error, "cannot listen on 127.0.0.1:%u: %s; choose another --port", *port,
               strerror(errno));
        if (fd >= 0) close(fd);
        return -1;
    }
    *port = ntohs(address.sin_port);
    return fd;
}

static void announce(const Server *server, bool open) {
    char *url = format_string("http://127.0.0.1:%u/%s/", server->guard.port, server->guard.token);
    warning("open this address to record process %d; Ctrl-C ends the server",
            server->recorder.run.pid);
    puts(url);
    fflush(stdout);
    if (open) open_address(url);
    free(url);
}

bool control_serve(const Request *request, Error *error) {
    enum { IDLE_SECONDS = 300 };
    Server server = {{.port = (unsigned)request->port},
                     {request->run, .options = &request->options}};
    if (!guard_choose_token(&server.guard, error)) return false;
    int listener = listen_on_loopback(&server.guard.port, error);
    if (listener < 0) return false;

    sigset_t endings;
    sigemptyset(&endings);
    sigaddset(&endings, SIGINT);
    sigaddset(&endings, SIGTERM);
    sigaddset(&endings, SIGHUP);
    sigprocmask(SIG_BLOCK, &endings, NULL);
    signal(SIGCHLD, SIG_DFL);
    struct MHD_Daemon *daemon = MHD_start_daemon(
        MHD_USE_AUTO_INTERNAL_THREAD, 0, NULL, NULL, answer, &server, MHD_OPTION_LISTEN_SOCKET,
        listener, MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)IDLE_SECONDS, MHD_OPTION_END);
    if (!daemon) return refuse(error, "libmicrohttpd cannot start the server");
    sigprocmask(SIG_UNBLOCK, &endings, NULL); // a browser would inherit the mask
    announce(&server, request->options.open);
    sigprocmask(SIG_BLOCK, &endings, NULL);
    int ending;
    sigwait(&endings, &ending);
    sigprocmask(SIG_UNBLOCK, &endings, NULL);
    MHD_stop_daemon(daemon);

    Recorder *recorder = &server.recorder;
    if (recorder->started_here && !run_has_ended(&recorder->run)) {
        char *problem = recorder_stop(recorder);
        bool stopped = !problem || refuse(error, "%s", problem);
        free(problem);
        if (!stopped) return false;
        if (recorder->stretches.count)
            warning("the recording under way went to %s", array_last(&recorder->stretches).path);
    }
    return true;
}
