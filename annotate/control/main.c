// SPDX-License-Identifier: GPL-2.0-or-later
#include "control/request.h"
#include "util/output.h"

int main(int argc, char **argv) {
    Request request = request_parse(argc, argv);
    Output output = output_open(NULL);
    int status = request.command(&request);
    output_close(&output);
    return status;
}
