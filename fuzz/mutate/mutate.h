// Mutates any LLVM module. Every result passes LLVM's verifier.
#pragma once

#include <llvm-c/Core.h>
#include <stdint.h>

typedef struct {
    const char *text;
    size_t size;
} Program;

// Applies a few mutators, among them splices from `donor` if its text is not NULL. Returns text
// that the caller frees, or NULL if the program is not valid or no mutator applied.
char *mutate_program(LLVMContextRef context, Program program, Program donor, uint64_t seed);
// The same, starting with a splice.
char *mutate_crossover(LLVMContextRef context, Program program, Program donor, uint64_t seed);

// Applies just the mutator with this number, once.
char *mutate_with(unsigned mutator, LLVMContextRef context, Program program, Program donor,
                  uint64_t seed);
// NULL past the last one.
const char *mutator_name(unsigned mutator);
