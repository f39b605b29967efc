// Generates valid LLVM IR programs from a seed: the same text on every machine.
#pragma once

#include "fuzz/gen/processor.h"
#include "fuzz/gen/profile.h"

typedef struct {
    const Profile *profile;
    const char *name;      // of the function; NULL for "f"
    unsigned llvm_version; // the major version that must read it; 0 for the linked one
    Processor processor;   // that will compile it
} GenerateOptions;

// A module that defines one function, and perhaps one that it calls. The caller frees the text with
// g_free().
//
// The profile "host" always gives `i64 @f(i64, i64, i32, i32, ptr)`, which calls only intrinsics
// and takes a buffer of HOST_BUFFER_BYTES, aligned to 16.
char *generate_program(uint64_t seed, const GenerateOptions *options);

// Whether the text is laid out as only a generated function named "f" is.
bool generate_recognises(const char *text);

#define HOST_TRIPLE "x86_64-unknown-linux-gnu"
enum { HOST_BUFFER_BYTES = 32 };
