/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A Cargo command line that runs a program, with Flamegrind's options anywhere among Cargo's:
 *
 *     cargo run --release --lines -- input     cargo run --release -- input, and our --lines
 *     cargo flamegrind --bin app --heap=yes    cargo run --release --bin app, and our --heap=yes */
#ifndef FLAMEGRIND_CLI_CARGO_WORDS_H
#define FLAMEGRIND_CLI_CARGO_WORDS_H

#include "util/memory.h"

typedef struct {
    Strings words;          /* Cargo's */
    const char *subcommand; /* NULL until it is seen */
    bool is_plugin;         /* it began with `cargo flamegrind` */
    bool rest_is_cargos;
} CargoWords;

/* Whether these words, which end in NULL, are such a command line. */
bool is_cargo_run(char *const *words);

/* Takes Cargo's words from `*next`, up to the end or to an option that is ours. `is_ours` knows the
 * long options that need no `=`. */
void cargo_take_words(CargoWords *cargo, char ***next, bool (*is_ours)(const char *name));

/* Adds what `cargo flamegrind` implies. */
void cargo_complete_words(CargoWords *cargo);

/* The value of one of Cargo's long options, such as "--profile", or NULL. */
const char *cargo_option_value(const Strings *words, const char *option);

#endif
