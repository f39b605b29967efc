// A HIP program that repeats a launch on a GPU, and compares its bytes with the source's.
#pragma once

#include <jansson.h>
#include <llvm-c/Types.h>

// `witness` is a launch. NULL if the HIP runtime cannot make it, or if the source fixes no byte.
// The caller frees it.
char *hip_program(LLVMValueRef kernel, const char *cpu, const json_t *witness);
