// What makes two findings one bug; docs/fuzzing.md has the rules.
#pragma once

#include "fuzz/finding/finding.h"
#include "validator/reduce/reduce.h"

// Gives it its evidence, unless it has some, and a signature likewise. That takes experiments on
// its files and a run of the linked LLVM, but not the compiler that made it. It must be safe.
void finding_examine(Finding *finding);
// Only tells it whether it is a regression, which needs no reduction. It must be safe.
void finding_check_regression(Finding *finding);
// Fills an empty finding, and examines it.
void finding_from_reduced(const Reduced *reduced, const Toolchain *toolchain, Finding *finding);

// Whether they could have the same evidence, which is cheap to tell for any two.
bool findings_are_comparable(const Finding *one, const Finding *other);
// For examined ones.
bool findings_are_one_bug(const Finding *one, const Finding *other);
// Whether its evidence says that the linked LLVM gets its program right.
bool finding_clears_linked(const Finding *finding);
