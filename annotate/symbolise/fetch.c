/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "symbolise/fetch.h"

#include "util/progress.h"
#include "util/text.h"

#include <dlfcn.h>
#include <elfutils/debuginfod.h>
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

static debuginfod_client *client; /* NULL once the servers have failed */
static __typeof__(debuginfod_find_debuginfo) *find_debuginfo;
static __typeof__(debuginfod_find_source) *find_source;
static const char *activity, *subject;

static int show_progress(debuginfod_client *unused, long done, long total) {
    (void)unused;
    progress_show(activity, subject, total > 0 ? (int)(100.0 * (double)done / (double)total) : -1);
    return 0;
}

bool fetch_prepare(Error *error) {
    const char *servers = getenv("DEBUGINFOD_URLS");
    if (!servers || !servers[strspn(servers, " ")])
        return refuse(error, "--debuginfod: DEBUGINFOD_URLS is not set; set it to the URL of your "
                             "distribution's or your own debuginfod server");
    __typeof__(debuginfod_begin) *begin;
    __typeof__(debuginfod_set_progressfn) *set_progress;
    void *library = dlopen("libdebuginfod.so.1", RTLD_NOW);
    if (!library)
        return refuse(error, "--debuginfod: %s; install the package libdebuginfod1", dlerror());
    *(void **)&begin = dlsym(library, "debuginfod_begin");
    *(void **)&set_progress = dlsym(library, "debuginfod_set_progressfn");
    *(void **)&find_debuginfo = dlsym(library, "debuginfod_find_debuginfo");
    *(void **)&find_source = dlsym(library, "debuginfod_find_source");
    if (!begin || !set_progress || !find_debuginfo || !find_source || !(client = begin()))
        return refuse(error, "--debuginfod: libdebuginfod did not start; reinstall libdebuginfod1");
    set_progress(client, show_progress);
    return true;
}

/* `result` is a descriptor of the file, or a negated errno. */
static char *finish(int result, char *path) {
    progress_done();
    if (result >= 0) {
        close(result);
        return path;
    }
    if (result == -ENOENT) return NULL;
    warning("--debuginfod: cannot fetch %s: %s; check DEBUGINFOD_URLS. Nothing more is fetched",
            subject, strerror(-result));
    client = NULL;
    return NULL;
}

char *fetch_debug_file(const char *build_id, const char *binary) {
    if (!client || !*build_id) return NULL;
    char *path = NULL;
    activity = "Fetching DWARF of";
    subject = binary;
    int result = find_debuginfo(client, (const unsigned char *)build_id, 0, &path);
    return finish(result, path);
}

/* Servers know a source only by its absolute path. */
char *fetch_source(const char *build_id, const char *path) {
    if (!client || !*build_id || *path != '/') return NULL;
    char *copy = NULL;
    activity = "Fetching";
    subject = path;
    int result = find_source(client, (const unsigned char *)build_id, 0, path, &copy);
    return finish(result, copy);
}
