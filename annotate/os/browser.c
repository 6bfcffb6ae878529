/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "os/browser.h"

#include "os/process.h"
#include "util/memory.h"
#include "util/text.h"

#include <errno.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <unistd.h>

enum { POLLS = 50, POLL_US = 20000 };

/* The viewer's exit status. One that still runs after a second is taken to be showing the file. */
static int start_viewer(const char *const *command) {
    pid_t child = process_start(&(Program){command, .detached = true});
    if (child == PROCESS_NOT_STARTED) return PROCESS_NOT_STARTED;
    for (int poll = 0, status; poll < POLLS; poll++) {
        if (waitpid(child, &status, WNOHANG) == child)
            return WIFEXITED(status) ? WEXITSTATUS(status) : 1;
        usleep(POLL_US);
    }
    return 0;
}

static int start_with(const char *program, const char *path) {
    return start_viewer((const char *[]){program, path, NULL});
}

static bool is_set(const char *variable) {
    const char *value = getenv(variable);
    return value && *value;
}

/* BROWSER lists programs, separated by colons. Each is a path, or else a command with options. */
static bool open_in_chosen(const char *path) {
    char *list = copy_string(is_set("BROWSER") ? getenv("BROWSER") : ""), *rest = NULL;
    bool opened = false;
    for (char *entry = strtok_r(list, ":", &rest); entry && !opened;
         entry = strtok_r(NULL, ":", &rest)) {
        int status = start_with(entry, path);
        if (status == PROCESS_NOT_STARTED && strchr(entry, ' ')) {
            if (ends_with(entry, " %s")) entry[strlen(entry) - 3] = '\0';
            char *script = format_string("%s \"$0\"", entry);
            status = start_viewer((const char *[]){"/bin/sh", "-c", script, path, NULL});
            free(script);
        }
        opened = status == 0 || (status > 0 && ends_with(entry, "explorer.exe"));
    }
    free(list);
    return opened;
}

static bool under_wsl(void) {
    struct utsname system;
    return is_set("WSL_DISTRO_NAME") ||
           (uname(&system) == 0 && strcasestr(system.release, "microsoft"));
}

static bool open_in_windows(const char *target) {
    char translated[PROCESS_LINE_SIZE];
    if (start_with("wslview", target) == 0) return true;
    if (*target == '/') {
        const char *command[] = {"wslpath", "-w", target, NULL};
        if (!process_first_line((Program){.words = command}, translated)) return false;
        target = translated;
    } else if (start_viewer((const char *[]){"rundll32.exe", "url.dll,FileProtocolHandler", target,
                                             NULL}) == 0) {
        return true; /* Explorer would split the URL at an equals sign. */
    }
    /* Explorer's status is 1 even when all is well. */
    return start_with("explorer.exe", target) != PROCESS_NOT_STARTED ||
           start_with("/mnt/c/Windows/explorer.exe", target) != PROCESS_NOT_STARTED;
}

static bool open_on_desktop(const char *target) {
    return (is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")) && start_with("xdg-open", target) == 0;
}

bool open_address(const char *url) {
    if (open_in_chosen(url) || (under_wsl() && open_in_windows(url)) || open_on_desktop(url))
        return true;
    warning("found no browser to show %s: open it yourself, or set BROWSER", url);
    return false;
}

bool open_picture(const char *path) {
    char *whole = realpath(path, NULL);
    if (!whole) warning("cannot open %s: %s", path, strerror(errno));
    bool opened = whole && open_address(whole);
    free(whole);
    return opened;
}
