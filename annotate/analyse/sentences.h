/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A list of sentences for the user. Zeroed, it is empty. */
#ifndef FLAMEGRIND_ANALYSE_SENTENCES_H
#define FLAMEGRIND_ANALYSE_SENTENCES_H

#include "util/memory.h"

typedef ARRAY(char *) Sentences;

#define add_sentence(sentences, ...) array_push(sentences, format_string(__VA_ARGS__))

static inline void sentences_free(Sentences *sentences) {
    array_each(sentence, sentences) free(*sentence);
    array_free(sentences);
}

#endif
