// The HIP program with which anyone who has a GPU can confirm a kernel's finding.
#pragma once

#include "core/llvm/toolchain.h"
#include "fuzz/finding/finding.h"

// Adds confirm.cpp, the kernel's code and a section of the README to a saved finding, if a launch
// leaves wrong bytes. Reduction may make a plain function of a kernel, so `original`, the program
// as it was found, is tried next.
void finding_save_confirmation(const Finding *finding, const char *original,
                               const Toolchain *toolchain, const char *folder);
