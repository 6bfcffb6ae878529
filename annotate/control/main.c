// SPDX-License-Identifier: GPL-2.0-or-later
#include "control/request.h"
#include "util/output.h"

int main(int argc, char **argv) {
    static Request request;
    Error error;
    Output output = output_open(NULL);
    bool done = request_parse(&request, argc, argv, &error) &&
                (!request.needs_run || choose_run(request.pid, &request.run, &error)) &&
                request.command(&request, &error) && output_finish(&output, &error);
    if (!done) fail("%s", error.text);
    return EXIT_SUCCESS;
}
