/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "native/piece.h"

static Piece *first_piece(void) {
    return (Piece *)cache.pieces.start;
}

static size_t piece_count(void) {
    return (size_t)((Piece *)cache.pieces.at - first_piece());
}

void piece_add(Address address, Block *block, unsigned state, Register spare) {
    Near code = near(cache.hot.at);
    const Piece *last = piece_count() ? &first_piece()[piece_count() - 1] : NULL;
    if (last && last->block == block && last->state == state && last->spare == spare &&
        address - last->address == code - last->code)
        return;
    *(Piece *)cache_take(&cache.pieces, sizeof(Piece)) =
        (Piece){address, block, code, (uint8_t)state, spare};
}

Piece piece_at(const uint8_t *code) {
    size_t low = 0;
    for (size_t high = piece_count(); high - low > 1;) {
        size_t middle = (low + high) / 2;
        *(first_piece()[middle].code <= near(code) ? &low : &high) = middle;
    }
    Piece piece = first_piece()[low];
    piece.address += near(code) - piece.code;
    piece.code = near(code);
    return piece;
}
