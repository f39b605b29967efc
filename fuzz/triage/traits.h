// What a program is made of, as words for its signature.
#pragma once

#include <glib.h>
#include <stdbool.h>

// Sorted words between single spaces. The caller frees them.
typedef struct {
    char *rare;    // flags, attributes, intrinsics, undef, vectors, irreducible cycles ...
    char *notable; // selects, memory, calls, switches, loops, division
    char *common;  // the other opcodes
    unsigned blocks;
} Traits;

// All empty if the text is not valid IR.
Traits traits_of_program(const char *text, size_t size);
void traits_clear(Traits *traits);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Traits, traits_clear)

// The instructions that are not found in nearly all code. The caller frees them.
char *traits_of_assembly(const char *assembly);

bool words_include(const char *words, const char *word);
