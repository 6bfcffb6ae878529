/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "views/browse/editor.h"

#include "views/browse/screen.h"

#include <sys/param.h>
#include <sys/wait.h>

/* The variable may hold options, so a shell reads it. The path and the line are its arguments. */
static const char *arguments_for(const char *editor) {
    static const char *const by_name[][2] = {
        {"code", "-g \"$1:$2\""},    {"code-insiders", "-g \"$1:$2\""},
        {"codium", "-g \"$1:$2\""},  {"cursor", "-g \"$1:$2\""},
        {"subl", "\"$1:$2\""},       {"zed", "\"$1:$2\""},
        {"hx", "\"$1:$2\""},         {"clion", "--line \"$2\" \"$1\""},
        {"kate", "-l \"$2\" \"$1\""}};
    char *program = format_string("%.*s", (int)strcspn(editor, " "), editor);
    const char *arguments = "\"+$2\" \"$1\"";
    for (size_t i = 0; i < COUNT_OF(by_name); i++)
        if (strcmp(base_name(program), by_name[i][0]) == 0) arguments = by_name[i][1];
    free(program);
    return arguments;
}

static const char *chosen_editor(void) {
    const char *editor = getenv("EDITOR"), *visual = getenv("VISUAL");
    return editor && *editor ? editor : visual && *visual ? visual : "vi";
}

bool edit_line(const Report *report, Line line) {
    enum { SHELL_NOT_FOUND = 127 };
    const File *file = &report->profile->files.at[line.file];
    char *found = source_file_path(file, &report->options->sources);
    char *path = found ? realpath(found, NULL) : NULL; /* which no editor takes for an option */
    free(found);
    if (!path)
        return refuse(report->error, "%s is not here; see --source-dir.",
                      short_path(report->names, line.file));
    const char *editor = chosen_editor();
    char *script = format_string("exec %s %s", editor, arguments_for(editor));
    char *number = format_string("%u", MAX(line.number, 1));
    int status = screen_run((const char *[]){"/bin/sh", "-c", script, "sh", path, number, NULL});
    free_each(path, script, number);
    bool missing = WIFEXITED(status) && WEXITSTATUS(status) == SHELL_NOT_FOUND;
    return !status ||
           refuse(report->error, missing ? "%s was not found; set EDITOR." : "%s failed.", editor);
}
