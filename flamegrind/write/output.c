/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "write/output.h"

#include "base/text.h"

int output_flush(Output *out) {
    if (!out->error) out->error = host_write(out->descriptor, out->buffer, out->used);
    out->written += out->used;
    out->used = 0;
    return out->error;
}

void put_text(Output *out, const char *text) {
    while (*text) put_char(out, *text++);
}

void put_escaped(Output *out, const char *text) {
    for (char spelling[LONGEST_ESCAPE]; *text; text++) put_text(out, text_escape(*text, spelling));
}

void put_digits(Output *out, uint64_t number) {
    if (out->used + LONGEST_NUMBER > OUTPUT_BUFFER) output_flush(out);
    size_t digits = 1;
    for (uint64_t rest = number; rest >= 10; rest /= 10) digits++;
    char *at = out->buffer + (out->used += digits);
    for (; digits--; number /= 10) *--at = (char)('0' + number % 10);
}

void put_signed(Output *out, int64_t number) {
    if (number < 0) put_char(out, '-');
    put_number(out, number < 0 ? -(uint64_t)number : (uint64_t)number);
}

void put_hex(Output *out, uint64_t number) {
    if (number >= 16) put_hex(out, number >> 4);
    put_char(out, hex_digit(number));
}

void put_last_field(Output *out, const char *text) {
    put_char(out, ' ');
    put_escaped(out, text);
    put_char(out, '\n');
}
