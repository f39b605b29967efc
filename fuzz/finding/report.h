// A finding in words for LLVM's maintainers. The caller frees each text.
#pragma once

#include "fuzz/finding/finding.h"

// The shell pipeline that compiles `input` to standard output: stock, but for built-in passes.
char *finding_command(const Finding *finding, const char *input);
// Markdown for LLVM's tracker. `driver` is from finding_driver(), or NULL.
char *finding_bug_report(const Finding *finding, const char *driver);
// The input as a lit test that fails while the compiler behaves as it did.
char *finding_lit_test(const Finding *finding);
