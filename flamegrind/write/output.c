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

char small_numbers[SMALL_NUMBERS][4];

static char *spell_digits(char *at, uint64_t number) {
    char *end = at + 1;
    for (uint64_t rest = number; rest >= 10; rest /= 10) end++;
    for (char *digit = end; digit > at; number /= 10) *--digit = (char)('0' + number % 10);
    return end;
}

char *spell_new_number(char *at, uint64_t number) {
    if (number < SMALL_NUMBERS) {
        char *known = small_numbers[number];
        known[3] = (char)(spell_digits(known, number) - known);
        return spell_digits(at, number);
    }
    at = spell_number(at, number / SMALL_NUMBERS);
    unsigned rest = number % SMALL_NUMBERS;
    *at++ = (char)('0' + rest / 100);
    *at++ = (char)('0' + rest / 10 % 10);
    *at++ = (char)('0' + rest % 10);
    return at;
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
